package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a table's files are read as one, {@code _absent} names exactly the columns that a row's message lacked. */
class ExportAbsentTest {
    @TempDir
    Path out;

    private String allFiles() {
        return " FROM read_parquet('" + out + "/*.parquet', union_by_name = true) ";
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json.jsonl", "maxwell-json.jsonl"})
    void minimalImages(String capture) throws IOException {
        String input = Files.readString(TestData.capture("minimal-image", capture));
        List<String> unlogged = input.lines()
                .map(line -> Samples.parse(line).path("data"))
                .flatMap(data -> data.isObject() ? Stream.of(data) : data.valueStream())
                .map(ExportAbsentTest::unloggedOf)
                .toList();

        Run.export(out, input);

        assertThat(DuckDb.lines("SELECT list_sort(_absent)" + allFiles() + "ORDER BY _seq"))
                .isEqualTo(unlogged);
    }

    private static String unloggedOf(JsonNode row) {
        return Stream.of("body", "id", "note", "raw", "title", "views")
                .filter(column -> !row.has(column))
                .toList()
                .toString();
    }

    @Test
    void hundredsOfSetsOfColumnsShareFewFiles() throws IOException {
        Random random = new Random(1);
        List<String> columns =
                IntStream.range(10, 22).mapToObj(number -> "c" + number).toList();
        StringBuilder input = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int id = 0; id < 1000; id++) {
            Map<String, Integer> row = new TreeMap<>(Map.of("id", id));
            columns.stream()
                    .filter(column -> random.nextInt(3) == 0)
                    .forEach(column -> row.put(column, random.nextInt(4) == 0 ? null : random.nextInt()));
            input.append(Samples.row(id % 2 == 0 ? "UPDATE" : "INSERT", row));
            expected.add(columns.stream()
                            .filter(column -> !row.containsKey(column))
                            .toList() + " | "
                    + columns.stream().map(row::get).map(String::valueOf).collect(Collectors.joining(" | ")));
        }

        Run.export(out, input.toString());

        assertThat(DuckDb.lines(
                        "SELECT list_sort(_absent), " + String.join(", ", columns) + allFiles() + "ORDER BY id"))
                .isEqualTo(expected);
        assertThat(ExportTest.namesIn(out)).hasSizeLessThan(30);
    }

    /** The first rows fill a row group, which is written long before the column {@code late} comes. */
    private static String withALateColumn() {
        String text = "x".repeat(1000);
        return IntStream.range(0, 20_000)
                        .mapToObj(id -> id % 7 == 0
                                ? Samples.insert(id, "").replace(",\"name\":\"\"", "")
                                : Samples.insert(id, text + id))
                        .collect(Collectors.joining())
                        .replace("\"pkNames\"", "\"old\":null,\"pkNames\"")
                + Samples.row("UPDATE", new TreeMap<>(Map.of("id", 20_000, "late", 1)));
    }

    @Test
    void aColumnThatComesAfterARowGroupWasWritten() {
        assertThat(Run.export(out, withALateColumn(), "--before-images").err()).isEmpty();

        assertThat(DuckDb.lines("SELECT list_sort(_absent), list_contains(_before_absent, 'late'), count(*),"
                        + " count(*) FILTER (name = repeat('x', 1000) || id AND id = _seq), count(late)" + allFiles()
                        + "GROUP BY ALL ORDER BY 3"))
                .containsExactly(
                        "[name] | false | 1 | 0 | 1",
                        "[late, name] | true | 2858 | 0 | 0",
                        "[late] | true | 17142 | 17142 | 0");
        assertThat(DuckDb.lines("SELECT max(num_row_groups) FROM parquet_file_metadata('" + out + "/*.parquet')"))
                .containsExactly("2");
    }

    @Test
    void suchAColumnInArrowFiles() throws IOException {
        assertThat(Run.export(out, withALateColumn(), "--as=arrow").err()).isEmpty();

        int rows = 0;
        for (String name : ExportTest.namesIn(out).stream()
                .filter(it -> it.endsWith(".arrow"))
                .toList()) {
            try (BufferAllocator allocator = new RootAllocator();
                    ArrowFileReader file = new ArrowFileReader(Files.newByteChannel(out.resolve(name)), allocator)) {
                VectorSchemaRoot batch = file.getVectorSchemaRoot();
                while (file.loadNextBatch()) {
                    for (int row = 0; row < batch.getRowCount(); row++, rows++) {
                        int id = (Integer) batch.getVector("id").getObject(row);
                        assertThat((List<?>) batch.getVector("_absent").getObject(row))
                                .map(String::valueOf)
                                .hasSameElementsAs(
                                        id == 20_000
                                                ? List.of("name")
                                                : id % 7 == 0 ? List.of("name", "late") : List.of("late"));
                    }
                }
            }
        }
        assertThat(rows).isEqualTo(20_001);
    }

    @Test
    void aTableWhoseColumnsNeverSettleIsRefused() {
        Run run = Run.export(
                out,
                IntStream.range(1, 1100)
                        .mapToObj(id -> Samples.insert(id, "").replace("(99)", "(" + id + ")"))
                        .collect(Collectors.joining()));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("line 1001", "shop.items", "--exclude-tables");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void filesThatWouldGiveOneNameToTwoColumnsAreRefused() {
        Run run = Run.export(
                out, Samples.row("INSERT", Map.of("id", 1)) + Samples.row("INSERT", Map.of("id", 2, "_seq", 9)));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("shop.items", "exclude-columns");
        assertThat(out).isEmptyDirectory();
    }
}
