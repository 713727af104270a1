package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.copies;
import static io.changewire.jdbc.Sinks.resume;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.tables.FoldException;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DdlTest {
    static final String[] EVERY_KIND = {
        "CREATE TABLE thing (id INT PRIMARY KEY, name VARCHAR(20), size INT, a INT, b INT)",
        "CREATE TABLE log (what VARCHAR(10), n INT)",
        "INSERT INTO thing VALUES (1, 'one', 10, 1, 2), (2, 'two', NULL, 3, 4)",
        "INSERT INTO log VALUES ('a', 1), ('a', 1), ('A', 1), ('a ', 1), (NULL, NULL)",
        "ALTER TABLE thing ADD color VARCHAR(10) DEFAULT 'it''s' AFTER id, ADD n INT NOT NULL FIRST, DROP name",
        "DELETE FROM log WHERE BINARY what = 'A'",
        "ALTER TABLE thing CHANGE a b INT, CHANGE b a INT",
        "ALTER TABLE thing MODIFY size DECIMAL(8,2)",
        "UPDATE thing SET size = 1.25, id = 3 WHERE id = 2",
        "ALTER TABLE thing CHANGE size label VARCHAR(12)",
        "ALTER TABLE log ADD day DATE DEFAULT '2024-02-29'",
        "UPDATE log SET n = 2 WHERE BINARY what = 'a' LIMIT 1",
        "ALTER TABLE thing DROP PRIMARY KEY, ADD PRIMARY KEY (label, id)",
        "CREATE TABLE spare LIKE log",
        "INSERT INTO spare VALUES ('spare', 5, NULL)",
        "RENAME TABLE log TO swap, spare TO log, swap TO spare",
        "INSERT INTO log VALUES ('late', 6, NULL)",
        "CREATE TABLE gone (id INT PRIMARY KEY)",
        "INSERT INTO gone VALUES (1)",
        "TRUNCATE TABLE gone",
        "INSERT INTO gone VALUES (2)",
        "DROP TABLE gone",
        "CREATE TABLE gone (code CHAR(3), at TIMESTAMP(3) NOT NULL, PRIMARY KEY (code, at))",
        "INSERT INTO gone VALUES ('new', '2024-01-02 03:04:05.678')",
        "DELETE FROM spare WHERE what IS NULL",
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "CREATE TABLE child (parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "INSERT INTO parent VALUES (1), (2)",
        "INSERT INTO child VALUES (1), (2)",
        "DELETE FROM parent WHERE id = 1",
        "UPDATE parent SET id = 1"
    };

    @ParameterizedTest
    @EnumSource
    void theCopyEqualsTheSourceAfterEachStatement(Driver driver) {
        Script script = new Script();
        Database target = driver.server.newDatabase();

        try (JdbcSink sink = Sinks.open(driver.url(target))) {
            for (String statement : EVERY_KIND) {
                script.run(statement).forEach(sink::write);
                sink.flush();
                script.assertCopiedTo(target);
            }
        }

        if (driver.server == Server.MARIADB) {
            assertThat(target.rows("thing").get(0).keySet()).containsExactly("n", "id", "color", "label", "b", "a");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTableSwapOfAnOnlineSchemaChangeIsFollowed(Server server) {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                "INSERT INTO t VALUES (1, 1), (2, 2)",
                "CREATE TABLE _t_gho LIKE t",
                "ALTER TABLE _t_gho ADD w INT DEFAULT 7",
                "INSERT INTO _t_gho (id, v) SELECT id, v FROM t",
                "RENAME TABLE t TO _t_del, _t_gho TO t",
                "INSERT INTO t VALUES (3, 3, 3)",
                "DROP TABLE IF EXISTS _t_del");
        Database target = server.newDatabase();

        Database withoutGhostsRows = server.newDatabase();

        apply(target, script.events);
        apply(
                withoutGhostsRows,
                script.events.stream()
                        .filter(event -> !event.table().name().equals("_t_gho"))
                        .toList());

        script.assertCopiedTo(target);
        script.assertCopiedTo(withoutGhostsRows);
    }

    @ParameterizedTest
    @EnumSource
    void namesAndValuesStayText(Driver driver) {
        String table = "`a\"; DROP TABLE x; -- ``?{d}'`";
        Script script = new Script(
                "CREATE TABLE " + table + " (`?` VARCHAR(40) PRIMARY KEY, `b\\c'` TEXT, `select` INT)",
                "INSERT INTO " + table + " VALUES ('''); DROP TABLE x; --', '\\\\\",{}', 1), ('NULL', '', 2)",
                "ALTER TABLE " + table + " ADD `\"d\"` VARCHAR(40) DEFAULT '\\\\''); DROP TABLE x; --'",
                "UPDATE " + table + " SET `?` = '?' WHERE `select` = 1");
        Database target = driver.server.newDatabase();

        apply(driver.url(target), script.events, "batch-size=1");

        script.assertCopiedTo(target);
    }

    @Test
    void aTableOfHundredsOfShortTextsFitsMariaDb() {
        String columns =
                IntStream.range(0, 600).mapToObj(i -> "c" + i + " VARCHAR(5)").collect(Collectors.joining(", "));
        Script script = new Script(
                "CREATE TABLE wide (" + columns + ") CHARSET latin1", "INSERT INTO wide (c0, c599) VALUES ('a', 'b')");

        script.assertCopiedToNew(Server.MARIADB);
    }

    @Test
    void mysqlFindsTheRowsOfATableWithoutAKeyByAnIndexWhateverItsColumnsBecome() {
        Script script = new Script(
                "CREATE TABLE log (n INT, a VARCHAR(10), b TEXT, c VARCHAR(900))",
                "INSERT INTO log VALUES (1, 'a', 'b', 'c'), (2, 'a', 'b', 'c'), (3, 'a', NULL, 'c')",
                "DELETE FROM log WHERE n = 1",
                "ALTER TABLE log MODIFY a TEXT, DROP c",
                "DELETE FROM log WHERE n = 3");

        Database target = script.assertCopiedToNew(Server.MARIADB, "batch-size=1");

        assertThat(target.query("SHOW INDEX FROM log")).hasSize(3);
    }

    @Test
    void aWideTableOfSingleByteTextFitsMysqlsRow() {
        String columns = IntStream.range(0, 120)
                .mapToObj(i -> "c" + i + " VARCHAR(" + (i % 2 == 0 ? 40 : 300) + ")")
                .collect(Collectors.joining(", "));
        Script script = new Script(
                "CREATE TABLE wide (a VARCHAR(900), b VARCHAR(900), " + columns
                        + ", PRIMARY KEY (a, b)) CHARSET latin1",
                "INSERT INTO wide (a, b, c0, c119) VALUES ('a', 'b', 'first', 'last')");

        script.assertCopiedToNew(Server.MARIADB);
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatTheUserMadeIsEmptiedOrDroppedOnlyWhenAllowed(Server server) {
        Script script =
                new Script("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "TRUNCATE TABLE t");
        Database target = server.newDatabase();
        target.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (9)");

        assertThatThrownBy(() -> resume(target, script.events))
                .hasMessageContainingAll("TRUNCATE", "truncate-and-drop=any");
        assertThat(target.rows("t")).hasSize(2);
        resume(target, script.events, "truncate-and-drop=any");
        assertThat(target.rows("t")).isEmpty();

        script.run("INSERT INTO t VALUES (2)", "DROP TABLE t");
        assertThatThrownBy(() -> resume(target, script.events)).hasMessageContaining("DROP TABLE");
        resume(target, script.events, "truncate-and-drop=none");
        assertThat(target.query("SELECT id FROM t")).containsExactly(List.of("2"));
    }

    @Test
    void ddlOnATableOfTheSameNameInAnotherDatabaseLeavesTheCopyAlone() {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "DROP TABLE IF EXISTS other.t");

        script.assertCopiedToNew(Server.POSTGRESQL);
    }

    @ParameterizedTest
    @EnumSource
    void aColumnWhoseOldValuesNoEventTellsStopsTheRun(Server server) {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY, at DATETIME(3))",
                "INSERT INTO t VALUES (1, '2024-01-02 03:04:05.678')",
                "ALTER TABLE t ADD seen DATETIME DEFAULT NOW()",
                "ALTER TABLE t MODIFY at TIMESTAMP(3) NULL");
        Database target = server.newDatabase();

        assertThatThrownBy(() -> resume(target, script.events))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("seen", "accept-gaps=true");
        assertThatThrownBy(() -> resume(target, script.events, "accept-gaps=true"))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("shop.t.at", "convert-in-target=true");
        resume(target, script.events, "convert-in-target=true");

        assertThat(target.rows("t").get(0))
                .containsEntry("seen", null)
                .containsEntry("at", script.source.rows("t").get(0).get("at"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT             | NULL  | INT NOT NULL
            INT             | 300   | TINYINT UNSIGNED
            VARCHAR(9)      | 'abc' | VARCHAR(2)
            INT(4) ZEROFILL | 5     | VARCHAR(9)
            ENUM('a','b')   | 'b'   | ENUM('a','B')
            ENUM('a','b')   | 'b'   | ENUM('a','c')
            SET('a','b')    | 'a,b' | SET('b','a')
            VARCHAR(9)      | 'a '  | CHAR(9)
            JSON            | '[1] ' | CHAR(9)
            VARBINARY(2)    | 'a'   | BINARY(2)
            VARBINARY(1)    | ''    | BINARY
            VARBINARY(2)    | 'ab'  | VARBINARY(1)
            CHAR(32)        | '0123456789ab4def8123456789abcdef' | UUID
            CHAR(36)        | '01234567-89AB-4DEF-8123-456789ABCDEF' | UUID
            VARCHAR(9)      | '0::1' | INET6
            INT NOT NULL    | 0     | INT AUTO_INCREMENT PRIMARY KEY
            """)
    void aNewTypeUnderWhichTheSourceChangesAValueStopsTheRun(String from, String value, String to) {
        Script script = new Script(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "ALTER TABLE t ADD v " + from + " DEFAULT " + value);
        script.source.execute("SET sql_mode = ''");
        script.run("ALTER TABLE t MODIFY v " + to);
        Database target = Server.POSTGRESQL.newDatabase();

        assertThatThrownBy(() -> apply(target, script.events)).hasMessageContainingAll("shop.t.v", "convert-in-target");
        assertThat(target.rows("t")).isNotEqualTo(script.source.rows("t"));
    }

    @ParameterizedTest
    @EnumSource
    void anUnusedLabelCanGoButAZeroInANewAutoIncrementStopsTheRun(Server server) {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a','it''s?'), v INT NOT NULL)",
                "INSERT INTO t VALUES (1, 'a', 0)",
                "ALTER TABLE t MODIFY e ENUM('a','c')");
        script.assertCopiedToNew(server);
        script.run("ALTER TABLE t MODIFY v INT NOT NULL AUTO_INCREMENT UNIQUE");

        assertThatThrownBy(() -> apply(server.newDatabase(), script.events)).hasMessageContaining("shop.t.v");
    }

    @Test
    void aNarrowerTypeThatHoldsEveryValueIsFollowed() {
        Script script = new Script(
                "CREATE TABLE t (n INT, v VARCHAR(9), s SET('a','b'), c TEXT, u CHAR(36), id INT NOT NULL)",
                "INSERT INTO t VALUES (255, 'ab', 'a,b', 'a b', '01234567-89ab-4def-8123-456789abcdef', 5)",
                "ALTER TABLE t MODIFY n TINYINT UNSIGNED NOT NULL, MODIFY v VARCHAR(2), MODIFY s SET('a','c','b')",
                "ALTER TABLE t ADD b BLOB DEFAULT 'ab'",
                "ALTER TABLE t MODIFY c CHAR(3), MODIFY b BINARY(2), MODIFY u UUID, MODIFY id INT AUTO_INCREMENT KEY");

        script.assertCopiedToNew(Server.POSTGRESQL);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, debezium-json.jsonl", "MARIADB, debezium-avro.frames"})
    void withoutDdlColumnsAreAddedAndWidenedUntilOneMayBeRenamed(Server server, String capture) {
        List<ChangeEvent> events =
                Sinks.read("pg-identity", capture, "table-keys=evolving(id)", "include-tables=.*\\.evolving");
        Database target = server.newDatabase();

        assertThatThrownBy(() -> apply(target, events, "batch-size=1")).hasMessageContainingAll("tag", "label");

        // The workload's rows before its last ALTER, and the column that it dropped.
        assertThat(target.rows("evolving").stream().map(row -> new TreeMap<>(row).toString()))
                .containsExactly(
                        "{amount=11, id=1, old_note=old, tag=null}", "{amount=20.25, id=2, old_note=old, tag=new}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-json.jsonl", "debezium-avro.frames", "debezium-json-noschema.jsonl"})
    void withoutDdlAColumnThatMayHaveADefaultIsNotLeftNull(String capture) {
        List<ChangeEvent> events = Sinks.read("ddl", capture).subList(0, 2);
        Database target = Server.POSTGRESQL.newDatabase();

        assertThatThrownBy(() -> apply(target, events, "accept-untyped=true"))
                .hasMessageContainingAll("old rows", "color");
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatTheUserMadeFollowsTheSourcesTypesAndKeys(Server server) {
        String mariadb = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(2) NOT NULL, n SMALLINT,"
                + " at DATETIME ON UPDATE CURRENT_TIMESTAMP)";
        Script script = new Script(
                mariadb,
                "INSERT INTO t VALUES (1, 'a', 1, '2001-02-03 04:05:06')",
                "ALTER TABLE t MODIFY v VARCHAR(5), MODIFY n INT, ADD w INT NOT NULL DEFAULT 3",
                "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, w)",
                "INSERT INTO t VALUES (1, 'abcde', 99999, NULL, 4), (2, NULL, 0, NULL, 5)");
        Database target = server.newDatabase();
        target.execute(
                server == Server.MARIADB
                        ? mariadb
                        : "CREATE TABLE t (id serial PRIMARY KEY, v varchar(2) NOT NULL, n smallint, at timestamp)");

        apply(target, script.events);

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void aTableWhoseRowsSpellItInLowerCaseHasOneCopy(Server server) {
        Script script = new Script("CREATE TABLE orders (id INT PRIMARY KEY)", "INSERT INTO orders VALUES (1)");
        // What a server with lower_case_table_names=1 logs for the same table.
        ChangeEvent create = new Script("CREATE TABLE Orders (id INT PRIMARY KEY)").events.get(0);
        Database target = server.newDatabase();

        apply(target, List.of(create, script.events.get(1)));

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void aReplayThatCrossesAnAddedColumnEndsInTheSameTableAfterARestart(Server server) {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                "INSERT INTO t VALUES (1, 1), (2, 2)",
                "ALTER TABLE t ADD w INT DEFAULT 7",
                "UPDATE t SET w = NULL WHERE id = 1");
        Database target = server.newDatabase();

        apply(target, script.events);
        apply(target, script.events, "batch-size=1");

        script.assertCopiedTo(target);
    }

    @Test
    void ddlThatWasRefusedCanBeLeftOutOfTheNextRun() {
        Script script = new Script("CREATE TABLE t (id INT PRIMARY KEY)", "DROP TABLE t");
        Database target = Server.MARIADB.newDatabase();
        target.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        assertThatThrownBy(() -> resume(target, script.events)).isInstanceOf(JdbcSinkException.class);

        try (JdbcSink sink = Sinks.open(target.url())) {
            assertThat(sink.nextOffset("topic", 0)).hasValue(1);
        }
        assertThat(copies(target)).containsExactly("t");
    }
}
