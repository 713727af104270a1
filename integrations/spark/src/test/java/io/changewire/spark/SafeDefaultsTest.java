package io.changewire.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.changewire.DecodeException;
import io.changewire.SchemaUnavailableException;
import io.changewire.testing.RecordedChange;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SafeDefaultsTest extends LocalSpark {
    private static final String CUT = "{\"data\":[";
    private static final String ONE_UNFIT_ROW = """
            {"type":"INSERT","database":"shop","table":"t","mysqlType":{"c":"int"},"data":[{"c":"1"},{"c":"300"},{"c":"3"}]}""";

    @ParameterizedTest
    @ValueSource(strings = {"from_cdc(value, 'canal-json', 'c INT')", "cdc_events(value, 'canal-json')"})
    void aBadMessageFailsTheJobWithOurError(String call) {
        assertFailure(() -> messages(CUT).selectExpr(call).collect())
                .isInstanceOf(DecodeException.class)
                .hasMessageStartingWith("Cannot decode canal-json");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint unsigned | 18446744073709551615 | BIGINT        | declare it as DECIMAL(20,0)
            int             | 128                  | TINYINT       | declare it as INT
            decimal(6,3)    | 1.234                | DECIMAL(6,2)  | declare it as DECIMAL(6,3)
            decimal(6,2)    | 1234.00              | DECIMAL(5,2)  | declare it as DECIMAL(6,2)
            double          | 0.123456789012       | FLOAT         | declare it as DOUBLE
            date            | 0000-00-00           | DATE          | invalid-dates=null
            timestamp       | 2024-01-02 03:04:05  | TIMESTAMP     | time-zone
            datetime        | 2024-01-02 03:04:05  | TIMESTAMP     | declare it as TIMESTAMP_NTZ
            time            | 01:30:00             | INTERVAL HOUR | declare it as STRING
            text            | abc                  | CHAR(2)       | declare it as STRING
            """)
    void aValueThatDoesNotFitNamesTableColumnAndCure(String mysqlType, String value, String declared, String cure) {
        messages(insertOf(mysqlType, value));

        assertFailure(() -> read("c " + declared, ""))
                .isInstanceOf(DecodeException.class)
                .hasMessageContainingAll("shop.t.c", cure);
    }

    @Test
    void aNullFailsWhereNotNullIsDeclared() {
        messages(insertOf("date", "0000-00-00"));

        assertThat(read("c DATE", "'invalid-dates', 'null'")).containsExactly("{}");
        assertFailure(() -> read("c DATE NOT NULL", "'invalid-dates', 'null'"))
                .hasMessageContainingAll("shop.t.c", "NOT NULL");
    }

    @Test
    void aMissingColumnIsAnErrorUnlessPermitted() {
        messages(insertOf("int", "1"));

        assertFailure(() -> read("c INT, typo INT", "")).hasMessageContainingAll("shop.t.typo", "missing-columns=null");
        assertThat(read("c INT, typo INT", "'missing-columns', 'null'")).containsExactly("{\"c\":1}");
    }

    @Test
    void skippingDropsOnlyWhatIsBadAndCountsIt() {
        messages(CUT, CUT, ONE_UNFIT_ROW);
        SkipCounters counters = SkipCounters.of(spark);
        long messagesBefore = counters.messages();
        long rowsBefore = counters.rows();

        assertThat(read("c TINYINT", "'on-error', 'skip'")).containsExactly("{\"c\":1}", "{\"c\":3}");

        assertThat(counters.messages() - messagesBefore).isEqualTo(2);
        assertThat(counters.rows() - rowsBefore).isEqualTo(1);
        var gauges = SparkEnv.get()
                .metricsSystem()
                .getSourcesByName("AccumulatorSource")
                .head()
                .metricRegistry()
                .getGauges();
        assertThat(gauges.get("changewire.skippedRows").getValue()).isEqualTo(counters.rows());
    }

    @Test
    void routingPutsTheBytesAndTheReasonInPlaceOfWhatIsBad() {
        Dataset<Row> messages = messages(CUT, ONE_UNFIT_ROW);

        List<Row> rows = spark.sql("""
                SELECT op, `table`, after.c, string(error.message), error.row, error.reason FROM messages
                LATERAL VIEW from_cdc(value, 'canal-json', 'c TINYINT', map('on-error', 'route')) change""").collectAsList();

        assertThat(rows)
                .extracting(row -> tuple(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4)))
                .containsExactly(
                        tuple("error", null, null, CUT, null),
                        tuple("insert", "t", (byte) 1, null, null),
                        tuple("error", "t", null, ONE_UNFIT_ROW, 1),
                        tuple("insert", "t", (byte) 3, null, null));
        assertThat(rows.get(2).getString(5)).contains("shop.t.c", "out of range");
        assertThat(messages.selectExpr("inline(cdc_events(value, 'canal-json', map('on-error', 'route')))")
                        .selectExpr("kind", "string(error.message)")
                        .first())
                .isEqualTo(RowFactory.create("error", CUT));
    }

    @Test
    void skippingHidesNeitherAMissingSchemaNorAFailureDownstream(@TempDir Path noSchemas) {
        spark.conf().set("spark.changewire.schema-dir", noSchemas.toString());
        spark.conf().set("spark.changewire.on-error", "skip");

        assertFailure(() -> capture("basic", "debezium-avro.frames")
                        .selectExpr("cdc_events(value, 'avro-confluent')")
                        .collect())
                .isInstanceOf(SchemaUnavailableException.class);
        assertFailure(() -> messages(ONE_UNFIT_ROW)
                        .selectExpr("from_cdc(value, 'canal-json', 'c INT')")
                        .selectExpr("raise_error(concat('downstream ', op))")
                        .collect())
                .hasMessageContaining("downstream insert");
    }

    @Test
    void whatWouldLeaveTheChangelogWrongStopsTheJobEvenWhenSkipping() {
        capture("ddl", "canal-protobuf.frames");
        String options = "'on-error', 'skip', 'missing-columns', 'null', 'include-tables', 'ddl.(thing|widget)'";

        for (String permission : List.of("ignore-rename", "ignore-truncate", "ignore-drop")) {
            String sofar = options;
            assertFailure(() -> read("id INT", sofar))
                    .hasMessageContainingAll("The changelog would be wrong", permission + "=true");
            options += ", '" + permission + "', 'true'";
        }
        assertThat(read("id INT", options)).hasSameSizeAs(RecordedChange.all("ddl"));
    }

    @Test
    void aStatementWithoutItsRowsStopsTheChangelogAndIsMarkedAmongTheEvents() {
        messages("""
                {"type":"UPDATE","database":"shop","table":"t","isDdl":false,"data":null,"sql":"UPDATE t SET c = 2"}""");

        assertFailure(() -> read("c INT", "")).hasMessageContaining("ignore-missing-rows=true");
        assertThat(json("SELECT kind, op FROM messages LATERAL VIEW inline(cdc_events(value, 'canal-json')) event"))
                .containsExactly("{\"kind\":\"statement\",\"op\":\"rows-missing\"}");
    }

    @Test
    void aSecondTableNeedsIncludeTablesWhichMergesShards() {
        messages(
                insertOf("int", "1").replace("\"t\"", "\"orders_1\""),
                insertOf("int", "2").replace("\"t\"", "\"orders_2\""));

        assertFailure(() -> read("c INT", "")).hasMessageContaining("set include-tables");
        assertThat(read("c INT", "'include-tables', r'shop\\.orders_\\d+'")).containsExactly("{\"c\":1}", "{\"c\":2}");
    }

    @Test
    void noPlanOrColumnNameHoldsASecret() {
        // Nothing runs, so the registry is never asked.
        String url = "http://me:hunter1@127.0.0.1";
        Dataset<Row> messages = messages("x");
        spark.conf().set("spark.sql.redaction.string.regex", "messages");
        spark.conf().set("spark.changewire.registry.url", url);
        List<Dataset<Row>> queries = List.of(
                spark.sql("SELECT cdc_events(value, 'avro-confluent') FROM messages"),
                spark.sql("SELECT from_cdc(value, 'avro-confluent', 'c INT', map('registry.url', 'http://127.0.0.1',"
                        + " 'registry.user', 'me', 'registry.password', 'a, hunter2')) FROM messages"),
                messages.select(functions.call_function(
                        "cdc_events",
                        functions.col("value"),
                        functions.lit("auto"),
                        functions.map(functions.lit("registry.url"), functions.lit(url)))));

        for (Dataset<Row> query : queries) {
            assertThat(query.queryExecution() + " " + query.schema())
                    .contains("Parsed Logical Plan", ".decode")
                    .doesNotContain("hunter", "messages");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            from_cdc(value, 'canal-json')                            | it was given 2 arguments
            cdc_events(value, string(value))                         | the format must be a constant string
            cdc_events(value, 'canal')                               | No decoder for format 'canal'
            cdc_events(value, 'auto', key => value)                  | by position, not by name
            cdc_events(1, 'auto')                                    | the value must be BINARY or STRING, not INT
            cdc_events(struct(1 AS a), 'auto')                       | no field named value
            cdc_events(struct(value, 1 AS headers), 'auto')          | the headers must be of type
            cdc_events(value, 'auto', value, value)                  | a map of options and a key
            cdc_events(value, 'auto', map('a', value))               | the options must be a constant map
            cdc_events(value, 'auto', map('time-zone', NULL))        | the option time-zone is NULL
            cdc_events(value, 'auto', map('onerror', 'skip'))        | on-error
            cdc_events(value, 'auto', map('on-error', 'ignore'))     | one of fail, skip, route
            from_cdc(value, 'auto', 'c INT', map('ignore-drop', 1))  | ignore-drop must be
            from_cdc(value, 'auto', 'c INTERVAL YEAR')               | cannot read a column as INTERVAL YEAR
            """)
    void aMistakeInACallIsNamedBeforeAnyTaskRuns(String call, String complaint) {
        Dataset<Row> messages = messages("x");

        assertFailure(() -> messages.selectExpr(call)).hasMessageContaining(complaint);
    }

    @Test
    void aSessionsSettingsApplyInsideAViewUnlessTheCallHasItsOwn() {
        messages(insertOf("int", "1"));
        spark.conf().set("spark.changewire.include-tables", "shop.other");
        spark.sql("""
                CREATE TEMP VIEW sizes AS
                SELECT size(cdc_events(value, 'auto')) AS session,
                       size(cdc_events(value, 'auto', map('include-tables', 'shop.t'))) AS own
                FROM messages""");

        assertThat(json("SELECT * FROM sizes")).containsExactly("{\"session\":0,\"own\":1}");
    }

    @Test
    void aMisspelledSessionSettingIsNamed() {
        spark.conf().set("spark.changewire.timezone", "UTC");

        assertFailure(() -> messages("x").selectExpr("cdc_events(value, 'auto')"))
                .hasMessageContainingAll("spark.changewire.timezone", "time-zone");
    }

    private List<String> read(String columns, String options) {
        return json("SELECT after.* FROM messages LATERAL VIEW from_cdc(value, 'auto', '" + columns + "', map("
                + options + ")) change");
    }
}
