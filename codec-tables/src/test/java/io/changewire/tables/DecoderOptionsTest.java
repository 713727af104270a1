package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.testing.TestData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DDL and rows that came through a decoder's filters, and Debezium's own account of a table. */
class DecoderOptionsTest {
    private static final TableId T = Events.table("t");

    private final List<String> messages = new ArrayList<>();

    private void ddl(String type, String table, String sql) {
        messages.add("""
                {"isDdl":true,"type":"%s","database":"d","table":"%s","es":%d,"sql":"%s"}""".formatted(type, table, 1_700_000_000_000L + 1000L * messages.size(), sql));
    }

    private void insert(String table, String row) {
        String types = row.replaceAll(":'\\d+'", ":'int'").replaceAll(":'(?!int')[^']*'", ":'varchar(9)'");
        messages.add(
                "{'isDdl':false,'type':'INSERT','database':'d','table':'%s','pkNames':['id'],'mysqlType':{%s},'data':[{%s}]}"
                        .formatted(table, types, row)
                        .replace('\'', '"'));
    }

    private List<ChangeEvent> decode(String format, Map<String, String> options) {
        return TestData.decodeAll(
                Codecs.decoder(format, options),
                messages.stream().map(message -> message.getBytes(UTF_8)).toList());
    }

    private LatestState state(Map<String, String> options) {
        return Events.stateOf(decode("canal-json", options));
    }

    /** What gh-ost and pt-online-schema-change write to the log. */
    private void changeOnline(String ghost, String retired, boolean inOneStatement) {
        ddl("CREATE", "t", "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b INT)");
        insert("t", "'id':'1','a':'ann','b':'5'");
        ddl("CREATE", ghost, "create /* gh-ost */ table `d`.`" + ghost + "` like `d`.`t`");
        ddl(
                "ALTER",
                ghost,
                "alter /* gh-ost */ table `d`.`" + ghost + "` CHANGE a name VARCHAR(9), DROP b, ADD c INT DEFAULT 3");
        insert(ghost, "'id':'1','name':'ann','c':'3'");
        insert("t", "'id':'2','a':'bo','b':'6'");
        insert(ghost, "'id':'2','name':'bo','c':'3'");
        String away = "`d`.`t` to `d`.`" + retired + "`";
        String back = "`d`.`" + ghost + "` to `d`.`t`";
        ddl("RENAME", retired, "rename table " + away + (inOneStatement ? ", " + back : ""));
        if (!inOneStatement) {
            ddl("RENAME", "t", "rename table " + back);
        }
        ddl("ERASE", retired, "DROP TABLE IF EXISTS `d`.`" + retired + "`");
        insert("t", "'id':'3','name':'cy','c':'4'");
    }

    @ParameterizedTest
    @CsvSource({
        "_t_gho,_t_del,true,.*",
        "_t_gho,_t_del,true,d.t",
        "_t_gho,_t_20270101120000_del,false,d.t",
        "_t_new,_t_old,false,.*",
        "__t_new,_t_old,true,d.t"
    })
    void anOnlineSchemaChangeIsFollowedWithOrWithoutTheGhostsRows(
            String ghost, String retired, boolean inOneStatement, String included) {
        changeOnline(ghost, retired, inOneStatement);
        LatestState state = state(Map.of("include-tables", included));
        Fold fold = new Fold();
        Copy copy = new Copy();
        decode("canal-json", Map.of("include-tables", included)).forEach(fold::add);
        copy.apply(fold.drain());

        assertThat(state.tables()).map(TableStructure::table).containsExactly(T);
        assertThat(state.rows(T)).hasToString("[{id=1, name=ann, c=3}, {id=2, name=bo, c=3}, {id=3, name=cy, c=4}]");
        assertThat(copy.rows(T)).containsExactlyInAnyOrderElementsOf(Texts.of(state, T));
    }

    @Test
    void aSwapWithAGhostThatWasNeverSentKeepsTheRowsAndLeavesTheColumnsToThem() {
        ddl("CREATE", "t", "CREATE TABLE t (id INT PRIMARY KEY, a INT)");
        insert("t", "'id':'1','a':'1'");
        ddl("RENAME", "t", "RENAME TABLE t TO _t_del, _t_gho TO t");
        insert("t", "'id':'2','a':'2','b':'2'");

        assertThat(state(Map.of()).rowsAsTold(T)).hasToString("[{id=1, a=1}, {id=2, a=2, b=2}]");
    }

    @Test
    void aGhostHidesWhatItsTableHides() {
        changeOnline("_t_gho", "_t_del", true);

        assertThat(decode("canal-json", Map.of("exclude-columns", "t.a, t.name"))
                        .toString())
                .doesNotContain("=ann");
        assertThat(TestData.rows(decode("canal-json", Map.of("exclude-tables", "d.t"))))
                .isEmpty();
    }

    @Test
    void anExcludedColumnIsNoColumnAndAHashedOneIsText() {
        ddl("CREATE", "t", "CREATE TABLE t (id INT PRIMARY KEY, ssn INT, pin INT, b INT)");
        insert("t", "'id':'1','ssn':'11','pin':'22','b':'3'");
        ddl("ALTER", "t", "ALTER TABLE t MODIFY ssn BIGINT, ADD c INT AFTER ssn");
        LatestState state = state(Map.of("exclude-columns", "t.ssn", "hash-columns", "pin", "hash-key", "k"));

        assertThat(state.structure(T).orElseThrow().columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly("id int", "pin char(64)", "b int", "c int");
        assertThat(state.rows(T).get(0).getString("pin")).matches("[0-9a-f]{64}");
    }

    @Test
    void aCreateTableWhoseTextWasWithheldLeavesItsColumnsToTheRows() {
        ddl("CREATE", "t", "CREATE TABLE t (id INT PRIMARY KEY, ssn INT DEFAULT 1, b INT)");
        insert("t", "'id':'1','ssn':'11','b':'3'");

        assertThat(state(Map.of("exclude-columns", "ssn")).rows(T)).hasToString("[{id=1, b=3}]");
    }

    @ParameterizedTest
    @CsvSource({"time-zone, UTC", "include-tables, d.t", "exclude-columns, secret"})
    void aLoggedRollbackPassesTheOptionsThatWithholdText(String option, String value) {
        insert("t", "'id':'1'");
        ddl("QUERY", "", "ROLLBACK TO `1`");

        assertThatThrownBy(() -> state(Map.of(option, value))).hasMessageContaining("rolled back");
    }

    @Test
    void debeziumsTableChangesDoNotStandInForAConversionOfText() {
        TestData.messages(TestData.capture("ddl", "debezium-json-schema-changes.jsonl")).stream()
                .map(message -> new String(message, UTF_8)
                        .replaceAll(
                                "\"ddl\":\"ALTER TABLE thing [^\"]*\"",
                                "\"ddl\":\"ALTER TABLE thing CONVERT TO CHARACTER SET binary\""))
                .forEach(messages::add);

        assertThatThrownBy(
                        () -> Events.stateOf(decode("debezium-json", Map.of()).subList(0, 3)))
                .hasMessageContaining("effect of a DDL statement is not known");
    }

    @Test
    void debeziumsTableChangesStandInForTextThatCannotBeRead() {
        TestData.messages(TestData.capture("ddl", "debezium-json-schema-changes.jsonl")).stream()
                .map(message -> new String(message, UTF_8)
                        .replaceAll("\"ddl\":\"(CREATE|ALTER) TABLE thing [^\"]*\"", "\"ddl\":\"$1 TABLE thing ?\""))
                .forEach(messages::add);
        List<ChangeEvent> events = decode("debezium-json", Map.of());
        LatestState state = Events.stateOf(events.subList(0, 5));

        assertThat(TableChange.of((SchemaChange) events.get(1))).singleElement().isInstanceOf(CreateTable.class);
        assertThat(state.tables().get(0).columns())
                .hasToString("[id int NOT NULL, rank_no smallint, size int, color varchar(10)]");
        assertThat(state.tables().get(0).key()).containsExactly("id");
        // Only the text can tell this rename from a drop and an add.
        assertThatThrownBy(() -> state.add(events.get(5))).isInstanceOf(FoldException.class);
    }

    @Test
    void sqlServersTableChangesTellWhatItSendsNoTextFor() {
        String message = """
                {"source":{"connector":"sqlserver","db":"shop","schema":"dbo","table":"t","ts_ms":%d},"databaseName":"shop",
                 "schemaName":"dbo","ddl":null,"tableChanges":[{"type":"%s","id":"\\"shop\\".\\"dbo\\".\\"t\\"","table":{
                 "primaryKeyColumnNames":["Id"],"columns":[{"name":"Id","typeName":"int identity","length":10,"scale":0,"optional":false},%s]}}]}""";
        String made = "{\"name\":\"made on\",\"typeName\":\"datetime2\",\"length\":27,\"scale\":7,\"optional\":true}";
        String price = "{\"name\":\"Price\",\"typeName\":\"decimal\",\"length\":8,\"scale\":2,\"optional\":true}";
        messages.add(message.formatted(1000, "CREATE", made));
        messages.add(message.formatted(2000, "ALTER", made + "," + price));
        TableStructure table =
                Events.stateOf(decode("debezium-json", Map.of())).tables().get(0);

        assertThat(table.key()).containsExactly("Id");
        assertThat(table.columns())
                .map(column -> column.name() + " " + column.type().kind())
                .containsExactly("Id INT", "made on ANY", "Price DECIMAL");
    }
}
