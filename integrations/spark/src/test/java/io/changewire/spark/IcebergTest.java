package io.changewire.spark;

import static io.changewire.internal.mysql.SqlWords.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import io.changewire.testing.KeyedTopic;
import io.changewire.testing.KeyedTopic.Message;
import io.changewire.testing.RecordedRows;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link NetChanges#mergeInto} on real Iceberg tables, against the databases' own records. */
class IcebergTest extends Batches {
    private String catalog = "lake." + id;

    @BeforeEach
    void requireIcebergForThisSpark() {
        URL iceberg = getClass().getResource("/org/apache/iceberg/spark/SparkCatalog.class");
        assumeTrue(
                String.valueOf(iceberg).contains("runtime-" + spark.version().substring(0, 3)),
                "Iceberg has no jar for this Spark");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updates          | canal-protobuf | canal-protobuf.frames | 2 | (?!no_key).*
            timezone         | debezium-json  | debezium-json.jsonl   | 2 | .*
            pg-perf          | avro-confluent | debezium-avro.frames  | 2 | .*
            perf-many-tables | canal-protobuf | canal-protobuf.frames | 2 | invoice_0007
            """)
    void tablesEndEqualToTheDatabasesThoughABatchIsRepeated(
            String scenario, String format, String file, int partitions, String tables) {
        List<Message> messages = capture(scenario, format, file, partitions);
        options.put("include-tables", "[^.]+[.](" + tables + ")");
        // The partitions are cut at different places of the log, as a limit on each batch cuts them.
        int third = messages.size() / 3;
        merge(part(messages, 0, 0, third, 1, 0, 2 * third));
        Dataset<Row> rest = batch(part(messages, 0, third, messages.size(), 1, 2 * third, messages.size()));
        try (NetChanges changes = NetChanges.of(rest, format, options, state, 1)) {
            changes.mergeInto(catalog);
        }
        forgetWhichStepsAreDone(1);
        try (NetChanges changes = NetChanges.of(rest, format, options, state, 1)) {
            changes.mergeInto(catalog);
        }

        assertEqualsTruth(scenario, tables);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updates          | canal-json     | canal-json.jsonl      | 1 | (?!no_key).*
            updates          | maxwell-json   | maxwell-json.jsonl    | 1 | (?!no_key).*
            updates          | debezium-json  | debezium-json.jsonl   | 2 | (?!no_key).*
            updates          | avro-confluent | debezium-avro.frames  | 2 | (?!no_key).*
            timezone         | avro-confluent | debezium-avro.frames  | 2 | .*
            perf-orders      | canal-json     | canal-json.jsonl      | 2 | .*
            perf-many-tables | canal-json     | canal-json.jsonl      | 2 | invoice.*
            perf-many-tables | avro-confluent | debezium-avro.frames  | 2 | invoice.*
            """)
    void soDoThoseOfOtherFormats(String scenario, String format, String file, int partitions, String tables) {
        tablesEndEqualToTheDatabasesThoughABatchIsRepeated(scenario, format, file, partitions, tables);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"'', STRING", "id INT, INT"})
    void maxwellsRowThatOvertakesItsTablesCreationIsTextUnlessItsTypeIsGiven(String columnTypes, String type) {
        format = "maxwell-json";
        options.put("column-types", columnTypes);
        String message = "{'database':'shop','table':'t','ts':1,'position':'log.000001:%d',%s}".replace('\'', '"');
        String row = "'type':'insert','primary_key_columns':['id'],'data':{'id':1}".replace('\'', '"');
        String create = "'type':'table-create','sql':'CREATE TABLE t (id INT PRIMARY KEY)'".replace('\'', '"');

        merge(List.of(new Message(1, message.formatted(20, row).getBytes(UTF_8))));
        merge(List.of(new Message(0, message.formatted(10, create).getBytes(UTF_8))));

        assertThat(spark.table(catalog + ".shop.t").schema()).isEqualTo(new StructType().add("id", type));
        assertThat(rows("shop.t")).containsExactly("1");
    }

    @Test
    void minimalImagesAreMergedIntoTheStoredRows() {
        List<Message> messages = capture("minimal-image", "canal-protobuf", "canal-protobuf.frames", 1);
        merge(messages.subList(0, 5));
        Dataset<Row> rest = batch(messages.subList(5, messages.size()));
        for (int attempt = 0; attempt < 2; attempt++) {
            try (NetChanges changes = NetChanges.of(rest, format, options, state, 1)) {
                changes.mergeInto(catalog);
            }
            assertEqualsTruth("minimal-image", "doc");
            forgetWhichStepsAreDone(1);
        }
    }

    @Test
    void aTableThatIsSeenOnlyThroughAPartialImageStops() {
        List<Message> messages = capture("minimal-image", "canal-protobuf", "canal-protobuf.frames", 1);

        assertFailure(() -> merge(messages.subList(5, 6)))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("minimal_image.doc", "binlog_row_image=FULL");
    }

    @Test
    void ddlIsFollowedUntilIcebergRefusesATypeAndAgainOnceThatIsCured() {
        catalog = "memory." + id;
        List<Message> messages = capture("ddl", "canal-protobuf", "canal-protobuf.frames", 2);
        // Without the last statement, which drops the tables.
        Dataset<Row> batch = batch(messages.subList(0, messages.size() - 1));
        Runnable job = () -> {
            try (NetChanges changes = NetChanges.of(batch, format, options, state, 0)) {
                changes.mergeInto(catalog);
            }
        };

        assertThatThrownBy(job::run).hasMessageContainingAll("ddl.thing", "size", "cannot change", "DECIMAL(8,2)");
        assertThat(spark.table(catalog + ".ddl.thing").columns()).containsExactly("id", "rank_no", "size", "colour");
        assertThat(rows("ddl.thing")).containsExactly("1 7 10 red", "2 null 20 black", "3 3 30 green");
        convertSize("DECIMAL(8,2)");
        assertThatThrownBy(job::run).hasMessageContainingAll("ddl.thing", "size", "cannot change", "STRING");
        convertSize("STRING");
        job.run();

        assertThat(rows("ddl.widget")).containsExactly("w-1 2024-05-06");
        assertThat(spark.catalog().tableExists(catalog + ".ddl.thing")).isFalse();
    }

    /** The manual's cure for a change of type. */
    private void convertSize(String type) {
        for (String statement : manualsSql().split(";\\s*", 0)) {
            spark.sql(statement
                    .replace("lake.shop.orders", catalog + ".ddl.thing")
                    .replace("DECIMAL(8,2)", type));
        }
    }

    private static String manualsSql() {
        try {
            String manual = Files.readString(TestData.root().resolve("docs/spark-lakehouse.md"));
            int start = manual.indexOf("```sql\n") + "```sql\n".length();
            return manual.substring(start, manual.indexOf("```", start));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aWiderTypeAndATruncateAreFollowedAndNamesStayText() {
        String name = "${spark.app.name} `x";
        String quoted = "`" + name.replace("`", "``") + "`";
        merge(List.of(
                ddl(0, "t", "CREATE TABLE t (id INT PRIMARY KEY, " + quoted + " INT)"),
                insert(0, "t", "{'id':1,'" + name + "':1}"),
                ddl(0, "t", "ALTER TABLE t MODIFY id BIGINT"),
                ddl(0, "t", "TRUNCATE TABLE t"),
                insert(1, "t", "{'id':5000000000,'" + name + "':2}")));

        assertThat(spark.table(catalog + ".shop.t").schema())
                .isEqualTo(new StructType().add("id", "BIGINT").add(name, "INT"));
        assertThat(rows("shop.t")).containsExactly("5000000000 2");
    }

    @Test
    @Tag("full")
    void aChangeOfTypeThatRoundsStopsUntilTheUserSaysThatItIsDone() throws IOException {
        Dataset<Row> batch = batch(List.of(
                ddl(0, "t", "CREATE TABLE t (id INT PRIMARY KEY, made DATETIME(3))"),
                insert(0, "t", "{'id':1,'made':'2024-01-02 03:04:05.600'}"),
                ddl(0, "t", "ALTER TABLE t MODIFY made DATETIME")));
        try (NetChanges changes = NetChanges.of(batch, format, options, state, 0)) {
            String error = assertThatThrownBy(() -> changes.mergeInto(catalog))
                    .hasMessageContainingAll("shop.t", "made")
                    .actual()
                    .getMessage();
            Files.createFile(Path.of(error.replaceFirst(".*the empty file (\\S+) .*", "$1")));
        }

        try (NetChanges changes = NetChanges.of(batch, format, options, state, 0)) {
            assertThat(changes.steps()).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void aColumnThatAppearsOrVanishesWithoutDdlStopsUntilTheCopyFollows() {
        merge(List.of(insert(0, "t", "{'id':1,'v':'a'}")));
        Dataset<Row> appears = batch(List.of(insert(0, "t", "{'id':2,'v':'b','w':'x'}")));
        Dataset<Row> vanishes = batch(List.of(insert(0, "t", "{'id':3,'w':'y'}")));

        try (NetChanges changes = NetChanges.of(appears, format, options, state, 1)) {
            assertThatThrownBy(() -> changes.mergeInto(catalog)).hasMessageContainingAll("column w", "add the column");
            spark.sql("ALTER TABLE " + catalog + ".shop.t ADD COLUMN w STRING");
            changes.mergeInto(catalog);
        }
        try (NetChanges changes = NetChanges.of(vanishes, format, options, state, 2)) {
            assertThatThrownBy(() -> changes.mergeInto(catalog)).hasMessageContainingAll("column v", "drop it from");
            spark.sql("ALTER TABLE " + catalog + ".shop.t DROP COLUMN v");
            changes.mergeInto(catalog);
        }
        assertThat(rows("shop.t")).containsExactly("1 null", "2 x", "3 y");
    }

    /** Canal spells two different instants of this capture alike, so no setting gives both. */
    @Test
    void aTimeThatTheClocksRepeatStops() {
        List<Message> messages = capture("timezone", "canal-json", "canal-json.jsonl", 2);

        assertFailure(() -> merge(messages)).hasMessageContainingAll("timezone.moment.ts", "repeated-times");
    }

    @Test
    void aTableWithoutAKeyStops() {
        options.put("include-tables", "updates.no_key");
        List<Message> messages = capture("updates", "canal-json", "canal-json.jsonl", 1);

        assertThatThrownBy(() -> merge(messages)).hasMessageContainingAll("updates.no_key", "table-keys");
    }

    @Test
    void aTablesNameIsNoPath() {
        assertThatThrownBy(() -> merge(List.of(insert(0, "../t", "{'id':1}"))))
                .hasMessageContaining("taken for a path");
    }

    @Test
    void twoTablesCannotShareACopy() {
        try (NetChanges changes = next(List.of(insert(0, "Token", "{'id':1}"), insert(0, "token", "{'id':2}")))) {
            assertThatThrownBy(() -> changes.mergeInto(table -> catalog + ".shop.t"))
                    .hasMessageContaining("holds the rows of shop.Token");
        }
    }

    @Test
    void columnsThatDifferOnlyInCaseStop() {
        assertThatThrownBy(() -> merge(List.of(insert(0, "t", "{'id':1,'a':1,'A':2}"))))
                .hasMessageContainingAll("only in case", "exclude-columns");
    }

    @Test
    @Tag("full")
    void aTableWhoseRowsSpellItsNameInLowerCaseIsKeptUnderThatName() {
        merge(List.of(ddl(0, "Orders", "CREATE TABLE Orders (id INT PRIMARY KEY)"), insert(0, "orders", "{'id':1}")));

        assertThat(rows("shop.orders")).containsExactly("1");
        assertThat(spark.catalog().tableExists(catalog + ".shop.Orders")).isFalse();
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(
            strings = {"a.b", "a`b", "a'; DROP TABLE t --", "a\"b", "a\nb", "%s %2F#?", "a:b", "history", "t", "row"})
    void anOddNameServesATableAndAColumn(String name) {
        format = "json";
        TableId id = TableId.of("shop", name);
        RowSchema schema = RowSchema.builder(id)
                .column(name, ColumnType.Kind.INT)
                .column("s", ColumnType.Kind.INT)
                .key(name)
                .build();
        IntFunction<RowImage> row =
                key -> RowImage.builder(schema).set(0, key).set(1, 7).build();
        RowImage oldKey = RowImage.builder(schema).set(0, 1).build();
        RowImage newKey = RowImage.builder(schema).set(0, 2).build();
        String alter = "ALTER TABLE %s ADD %s INT DEFAULT 5".formatted(quote(name), quote(name + "2"));
        for (ChangeEvent event : List.of(
                RowChange.insert(row.apply(1)).build(),
                RowChange.update(oldKey, newKey).build(),
                SchemaChange.builder(SchemaChange.Type.ALTER, id, alter).build())) {
            merge(List.of(new Message(
                    0, Codecs.encoder(format, Map.of()).encode(event).get(0).toByteArray())));
        }

        assertThat(rows("shop." + quote(name))).containsExactly("2 7 5");
    }

    private List<Message> capture(String scenario, String format, String file, int partitions) {
        Path capture = TestData.capture(scenario, file);
        this.format = format;
        options.putAll(TestData.options(capture));
        if (format.contains("avro")) {
            options.put(
                    "schema-dir",
                    TestData.capture(scenario, "debezium-avro-schemas").toString());
        }
        // Debezium tells the key in each message's key, which the captures lack.
        options.put(
                "table-keys",
                !file.startsWith("debezium")
                        ? "unique_only(code)"
                        : scenario.equals("updates")
                                ? "unique_only(code), item(id), line(order_no, line_no), `Order Book`(ID)"
                                : "*(id)");
        return KeyedTopic.of(capture, format, options, partitions);
    }

    /** Two partitions' messages, each from its own range of the log. */
    private static List<Message> part(List<Message> log, int one, int from, int to, int other, int start, int end) {
        return Stream.concat(
                        log.subList(from, to).stream().filter(message -> message.partition() == one),
                        log.subList(start, end).stream().filter(message -> message.partition() == other))
                .toList();
    }

    private void merge(List<Message> messages) {
        try (NetChanges changes = next(messages)) {
            changes.mergeInto(catalog);
        }
    }

    /** As after a crash between a commit and its mark, but for every step at once. */
    private void forgetWhichStepsAreDone(long batch) {
        try (Stream<Path> files = Files.list(Path.of(state, Long.toString(batch)))) {
            files.filter(file -> file.getFileName().toString().contains("done-"))
                    .forEach(file -> assertThat(file.toFile().delete()).isTrue());
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private List<String> rows(String table) {
        return spark.table(catalog + "." + table).collectAsList().stream()
                .map(row -> row.mkString(" "))
                .sorted()
                .toList();
    }

    private void assertEqualsTruth(String scenario, String tables) {
        List<RecordedRows> truth = RecordedRows.of(scenario).stream()
                .filter(table -> table.table().name().matches(tables))
                .toList();
        assertThat(truth).isNotEmpty();
        for (RecordedRows table : truth) {
            String name = catalog + "." + table.sqlName();
            assertThat(spark.table(name).collectAsList())
                    .as(name)
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(i -> row.get(i) instanceof scala.collection.Seq ? row.getList(i) : row.get(i))
                            .map(RecordedRows::comparable)
                            .toList())
                    .containsExactlyInAnyOrderElementsOf(table.rows());
        }
    }
}
