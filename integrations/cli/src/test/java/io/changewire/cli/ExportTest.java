package io.changewire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of a change log. */
class ExportTest {
    private static final String EVENTS = "_events.jsonl";

    @TempDir
    Path parent;

    private Path out;

    @BeforeEach
    void nameTheFolder() {
        out = parent.resolve("out");
    }

    private Run export(String input, Object... flags) {
        return Run.export(out, input, flags);
    }

    static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(TestData::name).sorted().toList();
        }
    }

    private List<String> select(String columns, String file) {
        return DuckDb.lines("SELECT " + columns + " FROM " + DuckDb.parquet(out.resolve(file)));
    }

    private static String insertInto(String database, String table, int id) {
        return Samples.insert(id, "item")
                .replace("\"shop\"", new TextNode(database).toString())
                .replace("\"items\"", new TextNode(table).toString());
    }

    @Test
    void aDecimalIsANumberAndTheFilesAreListed() {
        Run run = Run.of("export", "--out", out, TestData.capture("perf-orders", "canal-json.jsonl"));

        assertThat(run.lines()).containsExactly("perf_orders.orders.1.parquet  5,000 rows");
        assertThat(run.err()).isEmpty();
        assertThat(select("max(total_amount), typeof(max(total_amount))", "*.parquet"))
                .containsExactly("3931.29 | DECIMAL(12,2)");
    }

    @Test
    void anArrowFileHoldsTheSameRows() throws IOException {
        Run.of("export", "--out", out, "--as", "arrow", TestData.capture("basic", "canal-json.jsonl"));

        assertThat(namesIn(out)).containsExactly(EVENTS, "basic.account.1.arrow", "basic.user.1.arrow");
        List<Object> balances = new ArrayList<>();
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader file =
                        new ArrowFileReader(Files.newByteChannel(out.resolve("basic.account.1.arrow")), allocator)) {
            VectorSchemaRoot batch = file.getVectorSchemaRoot();
            assertThat(batch.getSchema().getCustomMetadata()).containsEntry("changewire.table", "account");
            while (file.loadNextBatch()) {
                IntStream.range(0, batch.getRowCount())
                        .forEach(row -> balances.add(batch.getVector("balance").getObject(row)));
            }
        }
        assertThat(balances)
                .isEqualTo(Stream.of("250.00", "10.50", "209.75", "50.75", "209.75", "50.75")
                        .map(BigDecimal::new)
                        .toList());
    }

    @Test
    void oldRowsAndSourceFactsAreAddedOnRequest() {
        Run.of(
                "export",
                "--out",
                out,
                "--before-images",
                "--source-facts",
                TestData.capture("basic", "canal-protobuf.frames"));

        assertThat(select("_op, _before.balance, balance, _time, _log_file", "basic.account.1.parquet"))
                .contains("update | 250.00 | 209.75 | 2027-01-03 03:51:31+00 | mysql-bin.000025");
    }

    @Test
    void aSchemaThatReturnsGoesOnInItsFile() throws IOException {
        String input = IntStream.range(0, 600)
                .mapToObj(id -> Samples.insert(id, "x").replace("\"int\"", id % 3 == 1 ? "\"bigint\"" : "\"int\""))
                .collect(Collectors.joining());

        Run run = export(input);

        assertThat(namesIn(out)).containsExactly(EVENTS, "shop.items.1.parquet", "shop.items.2.parquet");
        assertThat(run.err()).isEmpty();
        assertThat(select("_seq", "shop.items.1.parquet"))
                .isEqualTo(IntStream.range(0, 600)
                        .filter(id -> id % 3 != 1)
                        .mapToObj(Integer::toString)
                        .toList());
        assertThat(select("count(*), bool_and(id = _seq)", "shop.items.2.parquet"))
                .containsExactly("200 | true");
        assertThat(DuckDb.lines("SELECT num_row_groups FROM parquet_file_metadata('" + out + "/*.parquet')"))
                .containsExactly("1", "1");
    }

    @Test
    void setsOfColumnsThatAlternateStillGiveLargeBatches() throws IOException {
        export(
                IntStream.range(0, 600)
                        .mapToObj(id -> Samples.insert(id, "x").replace("name", id % 2 == 0 ? "even" : "odd"))
                        .collect(Collectors.joining()),
                "--as=arrow");

        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader file =
                        new ArrowFileReader(Files.newByteChannel(out.resolve("shop.items.2.arrow")), allocator)) {
            assertThat(file.loadNextBatch()).isTrue();
            assertThat(file.getVectorSchemaRoot().getRowCount()).isEqualTo(300);
            assertThat(file.getVectorSchemaRoot().getVector("_seq").getObject(299))
                    .isEqualTo(599L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json.jsonl", "maxwell-json.jsonl"})
    void anUpdateOfATableWithoutAKeyHasItsOldRow(String capture) throws IOException {
        String input = Files.readString(TestData.capture("basic", capture))
                .replaceAll("\"(pkNames|primary_key_columns)\":\\[\"id\"],", "");

        export(input);

        assertThat(select("_op, _before.balance, balance", "basic.account.1.parquet"))
                .contains("update | 250.00 | 209.75");
    }

    @Test
    void aDecimalThatReadersWouldRoundIsText() {
        String digits = "1234567890".repeat(4) + ".12";

        export(Samples.insert(1, digits).replace("varchar(99)", "decimal(42,2)"));

        assertThat(select("name", "*.parquet")).containsExactly(digits);
    }

    @Test
    void theRollbackOfRowsThatWereSentIsKeptAndTold() {
        String mark = "{\"kind\":\"transaction\",\"type\":\"%s\",\"id\":\"x\"}\n";

        Run run = export(mark.formatted("begin")
                + Samples.insert(1, "a")
                + mark.formatted("prepare")
                + mark.formatted("rollback"));

        assertThat(run.err()).contains("_events.jsonl has 1 event");
        assertThat(DuckDb.lines("SELECT _seq, affects_rows, sql FROM '" + out.resolve(EVENTS) + "'"))
                .containsExactly("2 | false | XA PREPARE x", "3 | true | XA ROLLBACK x");
    }

    @Test
    void aColumnKeepsAnyName() {
        List<String> names = List.of(
                "a.b", "..", "a/b", "it's \"x\"", "back\\slash", "\u001B[31m\n\t", "list", "_OP", "列".repeat(2000));

        Run run = export(Samples.row("INSERT", names.stream().collect(toMap(name -> name, names::indexOf))));

        assertThat(run.err()).isEmpty();
        Map<String, String> row = DuckDb.rows("FROM '" + out + "/*.parquet'").get(0);
        assertThat(row).containsEntry("__op", "insert");
        assertThat(names).allSatisfy(name -> assertThat(row).containsEntry(name, "" + names.indexOf(name)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunThatWasKilledWhileItNamedItsFilesIsUndoneUnlessAllHaveTheirNames(boolean allNamed) throws IOException {
        Path drafts = Files.createDirectories(out.resolve(".changewire-drafts"));
        Files.write(drafts.resolve("names"), List.of("a.parquet", "b.parquet"));
        Files.writeString(out.resolve("a.parquet"), "whole");
        Files.writeString(allNamed ? out.resolve("b.parquet") : drafts.resolve("2"), "whole");

        export(Samples.insert(1, "a"));

        assertThat(namesIn(out))
                .isEqualTo(allNamed ? List.of("a.parquet", "b.parquet") : List.of(EVENTS, "shop.items.1.parquet"));
    }

    @Test
    void aLinkInPlaceOfTheDraftsIsNotFollowed() throws IOException {
        Path kept =
                Files.writeString(Files.createDirectory(parent.resolve("other")).resolve("kept"), "kept");
        Files.createSymbolicLink(Files.createDirectory(out).resolve(".changewire-drafts"), kept.getParent());

        assertThat(export(Samples.insert(1, "a")).status()).isEqualTo(2);
        assertThat(kept).hasContent("kept");
    }

    @Test
    void malformedJsonCanBeReadAsText() {
        export(Samples.insert(1, "{oops").replace("varchar(99)", "json"), "-otext-columns=name");

        assertThat(select("name, typeof(name)", "*.parquet")).containsExactly("{oops | VARCHAR");
    }

    @Test
    void eventsThatAreNoRowsAreKeptInOrderAndThoseThatAffectRowsAreTold() throws IOException {
        Run run = export(Samples.insert(1, "a")
                + Samples.statement("TRUNCATE", "items", "TRUNCATE items")
                + Samples.statement("CINDEX", "items", "CREATE INDEX i ON items (name)")
                + Samples.insert(2, "b")
                + Samples.statement("UPDATE", "items", "UPDATE items SET name = '\\\"'")
                + Samples.statement("ERASE", "items", "DROP TABLE items")
                + Samples.statement(
                        "ALTER", "kids", "ALTER TABLE kids ADD FOREIGN KEY (a) REFERENCES b (id) ON DELETE CASCADE"));

        assertThat(run.status()).isZero();
        assertThat(run.err()).contains("_events.jsonl has 4 events");
        assertThat(select("_seq, id", "shop.items.1.parquet")).containsExactly("0 | 1", "3 | 2");
        assertThat(DuckDb.lines("SELECT _seq, kind, \"table\", affects_rows, sql FROM '" + out.resolve(EVENTS) + "'"))
                .containsExactly(
                        "1 | truncate | items | true | TRUNCATE items",
                        "2 | schema-change | items | false | CREATE INDEX i ON items (name)",
                        "4 | statement | items | true | UPDATE items SET name = '\"'",
                        "5 | schema-change | items | true | DROP TABLE items",
                        "6 | schema-change | kids | true | ALTER TABLE kids ADD FOREIGN KEY (a) REFERENCES b (id) ON DELETE CASCADE");
    }

    @Test
    void aHiddenColumnIsInNoFile() throws IOException {
        export(
                Samples.insert(1, "private")
                        + Samples.statement("UPDATE", "items", "UPDATE items SET name = 'private'"),
                "--as=arrow",
                "-oexclude-columns=name");

        assertThat(namesIn(out))
                .hasSize(2)
                .allSatisfy(name -> assertThat(out.resolve(name))
                        .binaryContent()
                        .asString(ISO_8859_1)
                        .isNotEmpty()
                        .doesNotContain("private"));
    }

    @Test
    void noNameLeavesTheFolderOrMeetsAnotherOnAnyFileSystem() throws IOException {
        List<List<String>> tables = List.of(
                List.of("..", "../up"),
                List.of("", "/root"),
                List.of("a", "b.c"),
                List.of("a.b", "c"),
                List.of("a", "b%2Ec"),
                List.of("a", "Orders"),
                List.of("a", "orders"),
                List.of("a", "orders~2"),
                List.of("a", ""),
                List.of("", "a"),
                List.of("a", "it's \"*\"?\\:"),
                List.of("a", "\u001B[31m\n\0"),
                List.of("con", "t"),
                List.of("a", "订单".repeat(200) + "1"),
                List.of("a", "订单".repeat(200) + "2"));

        Run run = export(IntStream.range(0, tables.size())
                .mapToObj(id -> insertInto(tables.get(id).get(0), tables.get(id).get(1), id))
                .collect(Collectors.joining()));

        assertThat(run.err()).isEmpty();
        assertThat(namesIn(parent)).containsExactly("out");
        assertThat(namesIn(out))
                .contains("a.b%2Ec.1.parquet", "a%2Eb.c.1.parquet", "a.Orders.1.parquet", "a.orders~2.1.parquet")
                .contains("%63on.t.1.parquet")
                .allMatch(name -> name.matches("[\\p{L}\\w%][\\p{L}\\w%~. ]*"))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .hasSize(tables.size() + 1)
                .doesNotHaveDuplicates();
        String owners = """
                SELECT decode(value) FROM parquet_kv_metadata('%1$s/*.parquet')
                JOIN read_parquet('%1$s/*.parquet', filename = true) ON filename = file_name
                WHERE key = 'changewire.table' ORDER BY id""";
        assertThat(DuckDb.lines(owners.formatted(out)))
                .isEqualTo(tables.stream().map(table -> table.get(1)).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop.items.1.parquet", "other.arrow", EVENTS})
    void aFolderWithAnExportsFileIsRefused(String name) throws IOException {
        Files.writeString(Files.createDirectory(out).resolve(name), "kept");

        Run run = export(Samples.insert(1, "a"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("already holds " + name);
        assertThat(namesIn(out)).containsExactly(name);
        assertThat(out.resolve(name)).hasContent("kept");
    }

    @Test
    void otherFilesAreLeftAloneAndAFileIsNoFolder() throws IOException {
        Path notes = Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "kept");

        assertThat(export(Samples.insert(1, "a")).status()).isZero();
        assertThat(Run.withInput("", "export", "--out", notes, "-").err()).contains("it is not a folder");
        assertThat(notes).hasContent("kept");
    }

    @Test
    void aBadMessageLeavesNoFileUnlessItIsSetAside() throws IOException {
        String input = Samples.inserts(1, 9000) + Samples.badValue() + Samples.insert(9001, "last");

        Run failed = export(input);

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("line 9001", "shop.items.id").doesNotContain("private", "text-columns");
        assertThat(out).isEmptyDirectory();

        assertThat(export(input, "--dead-letter", parent.resolve("dead")).status())
                .isZero();
        assertThat(select("count(*), min(id), max(id)", "*.parquet")).containsExactly("9001 | 1 | 9001");
    }

    @Test
    void aZeroDateEndsTheRunUntilItsColumnIsText() {
        String input = Samples.insert(1, "0000-00-00").replace("varchar(99)", "date");

        Run failed = export(input, "--dead-letter", parent.resolve("dead"));

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("shop.items.name", "text-columns");
        assertThat(export(input, "-otext-columns=items.name").status()).isZero();
        assertThat(select("name", "*.parquet")).containsExactly("0000-00-00");
    }

    @Test
    void untypedColumnsAndAnEmptyInputAreTold() {
        assertThat(Run.of("export", "--out", parent.resolve("maxwell"), TestData.capture("basic", "maxwell-json.jsonl"))
                        .err())
                .contains("written as text", "column-types");
        assertThat(export("").err()).contains("no file of rows");
        assertThat(out.resolve(EVENTS)).isEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as=csv", "-otext-columns=(", "-otext-column=a", "missing.jsonl"})
    void badUsageCreatesNothing(String argument) {
        assertThat(export("", argument).status()).isEqualTo(2);
        assertThat(out).doesNotExist();
    }
}
