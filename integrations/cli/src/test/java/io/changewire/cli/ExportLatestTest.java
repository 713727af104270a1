package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code export --latest}. {@link ExportedCapturesTest} holds it against the databases' own rows. */
class ExportLatestTest {
    @TempDir
    Path out;

    private Run export(String input, Object... flags) {
        return Run.withInput(
                input,
                Stream.concat(Stream.of("export", "--latest", "--out", out, "-"), Stream.of(flags))
                        .toArray());
    }

    private List<String> query(String query, String table) {
        return DuckDb.lines(query.formatted(DuckDb.parquet(out.resolve(table + ".parquet"))));
    }

    private List<String> columnsOf(String table) {
        return query("SELECT column_name, column_type FROM (DESCRIBE FROM %s)", table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json.jsonl", "maxwell-json.jsonl"})
    void aTableHasItsLastNameColumnsAndTypes(String capture) throws IOException {
        String all = Files.readString(TestData.capture("ddl", capture));

        Run run = export(all.lines()
                .takeWhile(line -> !line.contains("TRUNCATE TABLE") && !line.contains("white"))
                .collect(Collectors.joining("\n")));

        assertThat(run.lines()).as(run.err()).containsExactly("ddl.widget.parquet  2 rows");
        assertThat(columnsOf("ddl.widget"))
                .containsExactly("id | INTEGER", "rank_no | INTEGER", "size | VARCHAR", "colour | VARCHAR");
        assertThat(query("FROM %s ORDER BY id", "ddl.widget"))
                .containsExactly("2 | null | 20.00 | black", "3 | 3 | large | green");
    }

    @Test
    void aDroppedTableHasNoFile() throws IOException {
        Run run = export(Files.readString(TestData.capture("ddl", "canal-json.jsonl")));

        assertThat(run.status()).isZero();
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void anEmptyTableHasAFileWithItsColumns() throws IOException {
        String input = Samples.insert(1, "a") + Samples.statement("TRUNCATE", "items", "TRUNCATE items");

        assertThat(export(input).lines()).containsExactly("shop.items.parquet  0 rows");
        assertThat(columnsOf("shop.items")).containsExactly("id | INTEGER", "name | VARCHAR");
        assertThat(query("FROM %s", "shop.items")).isEmpty();

        Files.delete(out.resolve("shop.items.parquet"));
        export(input, "--as", "arrow");
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader file =
                        new ArrowFileReader(Files.newByteChannel(out.resolve("shop.items.arrow")), allocator)) {
            assertThat(file.getVectorSchemaRoot().getSchema().getFields())
                    .map(Field::getName)
                    .containsExactly("id", "name");
            assertThat(file.loadNextBatch()).isFalse();
        }
    }

    @Test
    void rowsFromBeforeAColumnWidenedAreInTheSameFile() {
        export(Samples.insert(1, "1.5").replace("varchar(99)", "decimal(3,1)")
                + Samples.insert(2, "123.25").replace("varchar(99)", "decimal(8,2)"));

        assertThat(query("SELECT name, typeof(name) FROM %s ORDER BY id", "shop.items"))
                .containsExactly("1.50 | DECIMAL(8,2)", "123.25 | DECIMAL(8,2)");
    }

    @Test
    void aValueThatOnlyTextHoldsMattersOnlyInALiveRow() {
        String zero = Samples.insert(1, "0000-00-00").replace("varchar(99)", "date");

        assertThat(export(zero).err()).contains("shop.items.name", "text-columns");
        assertThat(out).isEmptyDirectory();
        assertThat(export(zero + zero.replace("INSERT", "DELETE")).status()).isZero();
    }

    @Test
    void whatLeavesATableUnknownLeavesNoFile() {
        String rowsMissing = Samples.insert(1, "a") + Samples.statement("UPDATE", "items", "UPDATE items SET id = 2");
        String untoldCell = Samples.insert(1, "a")
                + Samples.insert(2, "b").replace(",\"name\":\"b\"", "").replace("INSERT", "UPDATE");

        assertThat(export(rowsMissing).err()).contains("line 2", "without its rows");
        assertThat(export(untoldCell).err()).contains("no event told the column name");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void aMessageWithABadValueIsSetAsideWhole(@TempDir Path other) {
        export(Samples.insert(1, "a") + Samples.badValue(), "--dead-letter", other.resolve("dead"));

        assertThat(query("FROM %s", "shop.items")).containsExactly("1 | a");
    }

    @Test
    void aTableWhoseKeyIsUnknownIsTold() throws IOException {
        assertThat(export(Files.readString(TestData.capture("basic", "debezium-json.jsonl")))
                        .err())
                .contains("basic.user", "table-keys");
    }

    @Test
    void flagsForChangesAreRefused() {
        assertThat(export("", "--before-images").status()).isEqualTo(2);
    }
}
