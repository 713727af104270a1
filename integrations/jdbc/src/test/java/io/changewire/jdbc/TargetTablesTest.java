package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.assertCopied;
import static io.changewire.jdbc.Sinks.copies;
import static io.changewire.jdbc.Sinks.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType.Kind;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that the user made or changed, and the names of tables. */
class TargetTablesTest {
    @ParameterizedTest
    @EnumSource
    void uniqueAndForeignKeysHoldAsTheyDidInTheSource(Server server) {
        String[] tables = {
            "CREATE TABLE child (id INT PRIMARY KEY, parent INT)",
            "CREATE TABLE parent (id INT PRIMARY KEY, code INT UNIQUE)"
        };
        Script script = new Script(tables);
        Database target = server.newDatabase();
        target.execute(tables);
        target.execute("ALTER TABLE child ADD FOREIGN KEY (parent) REFERENCES parent (id)");
        script.run("INSERT INTO parent VALUES (1, 10), (2, 20), (3, 30)", "INSERT INTO child VALUES (1, 1), (2, 3)");
        apply(target, script.events);

        apply(
                target,
                script.run(
                        "UPDATE parent SET code = 0 WHERE id = 1",
                        "UPDATE parent SET code = 10 WHERE id = 2",
                        "UPDATE parent SET code = 20 WHERE id = 1",
                        "UPDATE child SET parent = 2 WHERE id = 2",
                        "DELETE FROM parent WHERE id = 3"));

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void otherColumnsKeepTheirValuesAndGeneratedOnesAreLeftToTheTarget(Server server) {
        Script script = new Script(
                "CREATE TABLE t (ID INT PRIMARY KEY, n INT, twice INT AS (2 * n))",
                "INSERT INTO t (id, n) VALUES (1, 4)");
        Database target = server.newDatabase();
        target.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, mine INT, n INT, twice INT GENERATED ALWAYS AS (2 * n) STORED)",
                "INSERT INTO t (id, mine, n) VALUES (1, 99, 0)");

        apply(target, script.events);

        assertThat(target.query("SELECT * FROM t")).containsExactly(List.of("1", "99", "4", "8"));
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, 'DECIMAL(8,3)', 1.234, 'DECIMAL(8,2)'",
        "POSTGRESQL, 'DECIMAL(8,3)', 1.234, 'numeric(8,2)'",
        "POSTGRESQL, 'DECIMAL(8,3)', 1.234, int",
        "POSTGRESQL, INT, 1234, 'numeric(5,-2)'",
        "MARIADB, DOUBLE, 1.23456789012, FLOAT",
        "MARIADB, DOUBLE, 1.234, 'DOUBLE(8,2)'",
        "MARIADB, DATETIME(3), '2024-01-02 03:04:01.234', DATETIME",
        "POSTGRESQL, DATETIME(3), '2024-01-02 03:04:01.234', timestamp(0)",
        "POSTGRESQL, DATETIME(3), '2024-01-02 03:04:01.234', timestamptz",
        "POSTGRESQL, VARCHAR(9), 1.234, varchar(4)",
        "MARIADB, INT, -1234, INT UNSIGNED"
    })
    void aValueIsNeverRoundedOrCutToFit(Server server, String sourceType, String value, String targetType) {
        Script script = new Script("CREATE TABLE t (v " + sourceType + ")", "INSERT INTO t VALUES ('" + value + "')");
        Database target = server.newDatabase();
        target.execute("CREATE TABLE t (v " + targetType + ")");

        assertThatThrownBy(() -> apply(target, script.events))
                .isInstanceOf(JdbcSinkException.class)
                .hasMessageContaining("t.v")
                .hasMessageNotContaining("234");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void mysqlsOddValuesArriveInTablesOfTheirOwnTypes(Driver driver) {
        Database target = Server.MARIADB.newDatabase();
        for (String scenario : List.of("types", "odd-values")) {
            Database source = Server.afterWorkload(scenario);
            source.tables()
                    .forEach(table -> target.execute("CREATE TABLE " + table + " LIKE " + source.name() + "." + table));

            apply(driver.url(target), read(scenario, "canal-protobuf.frames"));

            assertCopied(source, target, source.tables());
        }
    }

    @Test
    void aTargetThatIgnoresCaseFollowsAChangeOfCase() {
        String[] tables = {"CREATE TABLE t (code VARCHAR(5) PRIMARY KEY)", "CREATE TABLE log (v VARCHAR(5))"};
        Script script = new Script(tables);
        script.run(
                "INSERT INTO t VALUES ('a')",
                "INSERT INTO log VALUES ('a')",
                "INSERT INTO log VALUES ('A')",
                "UPDATE t SET code = 'A'",
                "DELETE FROM log WHERE BINARY v = 'A'");
        Database target = Server.MARIADB.newDatabase();
        target.execute(tables);

        apply(target, script.events, "batch-size=1");

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @CsvSource({"1, ''", "5000, ''", "1, UNIQUE"})
    void keysThatTheTargetsCollationTakesForOneAreNotMerged(int batchSize, String unique) {
        Script script = new Script(
                "CREATE TABLE t (code VARCHAR(5) COLLATE utf8mb4_bin PRIMARY KEY, n INT)",
                "INSERT INTO t VALUES ('a', 1), ('A', 2)");
        Database target = Server.MARIADB.newDatabase();
        target.execute("CREATE TABLE t (code VARCHAR(5) PRIMARY KEY, n INT " + unique + ")");

        assertThatThrownBy(() -> apply(target, script.events, "batch-size=" + batchSize))
                .hasMessageContainingAll("table t", "binary collation");
    }

    @ParameterizedTest
    @EnumSource
    void newRowsOfATableWithASecondUniqueIndexCanBeReplayed(Server server) {
        String table = "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE)";
        Script script = new Script(table, "INSERT INTO t VALUES (1, 1), (2, 2)");
        Database target = server.newDatabase();
        target.execute(
                server == Server.MARIADB ? table : table.replace("PRIMARY", "GENERATED ALWAYS AS IDENTITY PRIMARY"));
        apply(target, script.events);
        script.run("INSERT INTO t VALUES (3, 3)");

        apply(target, script.events);

        script.assertCopiedTo(target);
    }

    @Test
    void aCopyThatIsGoneIsNotMadeAgainWithoutItsRows() {
        Script script = new Script("CREATE TABLE t (n INT)", "CREATE TABLE other (n INT)", "INSERT INTO t VALUES (1)");
        Database target = Server.POSTGRESQL.newDatabase();
        Sinks.resume(target, script.events);
        target.execute("DROP TABLE t");
        script.run("INSERT INTO t VALUES (2)");

        assertThatThrownBy(() -> Sinks.resume(target, script.events))
                .hasMessageContainingAll("shop.t", "gone", "accept-gaps");

        Sinks.resume(target, script.events, "accept-gaps=true");
        assertThat(target.query("SELECT n FROM t")).containsExactly(List.of("2"));
    }

    @ParameterizedTest
    @EnumSource
    void messagesWithoutAKeyTakeTheTargetsSoThatAReplayDoesNoHarm(Server server) {
        Database target = server.newDatabase();
        target.execute("CREATE TABLE item (id INT PRIMARY KEY, a VARCHAR(20), b INT, c DECIMAL(6,2))");
        List<ChangeEvent> events = read("updates", "debezium-json.jsonl", "include-tables=updates\\.item");

        apply(target, events);
        apply(target, events.subList(3, events.size()), "batch-size=2");

        assertCopied(Server.afterWorkload("updates"), target, List.of("item"));
    }

    @ParameterizedTest
    @EnumSource
    void aPartialUpdateOfARowThatTheTargetLacksStopsTheRun(Server server) {
        Database target = server.newDatabase();
        List<ChangeEvent> events = new ArrayList<>(read("minimal-image", "canal-protobuf.frames"));
        events.remove(events.stream()
                .filter(event -> event.kind() == ChangeEvent.Kind.ROW)
                .findFirst()
                .orElseThrow());

        assertThatThrownBy(() -> apply(target, events.subList(0, 14)))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("minimal_image.doc", "body", "accept-gaps=true");
    }

    @Test
    void aMinimalUpdateIsNeverTakenForAWholeRowOfAnUnknownTable() {
        List<ChangeEvent> updates = read("minimal-image", "canal-protobuf.frames").stream()
                .filter(event -> event instanceof RowChange change && change.operation() == Operation.UPDATE)
                .limit(1)
                .toList();
        Database loaded = Server.MARIADB.newDatabase();
        Database empty = Server.MARIADB.newDatabase();
        String table = "CREATE TABLE doc (id INT PRIMARY KEY, title TEXT, views INT)";
        loaded.execute(table, "INSERT INTO doc VALUES (1, 'first', 1)");
        empty.execute(table);

        apply(loaded, updates);

        assertThat(loaded.query("SELECT * FROM doc")).containsExactly(List.of("1", "first", "5"));
        assertThatThrownBy(() -> apply(empty, updates)).hasMessageContaining("does not have its row");
    }

    @Test
    void aPartialMoveOfARowThatTheTargetLacksStopsEvenInAReplay() {
        List<ChangeEvent> updates = read("minimal-image", "canal-protobuf.frames").stream()
                .filter(event -> event instanceof RowChange change && change.operation() == Operation.UPDATE)
                .toList();
        ChangeEvent moveOfRow3 = updates.get(4);
        ChangeEvent laterUpdateOfRow11 = updates.get(5);
        Database target = Server.MARIADB.newDatabase();
        target.execute(
                "CREATE TABLE doc (id INT PRIMARY KEY, title TEXT, views INT, note TEXT)",
                "INSERT INTO doc VALUES (11, 'first', 1, NULL)");
        List<ChangeEvent> replay = List.of(laterUpdateOfRow11, moveOfRow3);

        assertThatThrownBy(() -> apply(target, replay)).hasMessageContainingAll("does not have its row", "replayed");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatRowsStopTellingIsDropped(Server server) {
        Script script = new Script(
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "INSERT INTO t VALUES (1)",
                "ALTER TABLE t DROP PRIMARY KEY",
                "INSERT INTO t VALUES (1)");
        Database target = server.newDatabase();

        apply(target, script.events.stream().filter(RowChange.class::isInstance).toList());

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void aReplayOfPartialImagesEndsInTheSameTable(Server server) {
        List<ChangeEvent> events = read("minimal-image", "canal-protobuf.frames");
        Database target = server.newDatabase();
        apply(target, events);

        for (int from = 0; from < events.size(); from += 5) {
            apply(target, events.subList(from, events.size()), "batch-size=" + (1 + from % 3 * 4));

            assertCopied(Server.afterWorkload("minimal-image"), target, List.of("doc"));
        }
    }

    @Test
    void twoSourcesNeverShareATableInOneJobOrInTwo() {
        Database target = Server.POSTGRESQL.newDatabase();
        String keys = "table-keys=customer(id)";
        apply(target, read("pg-identity", "debezium-json.jsonl", keys, "include-tables=us\\.customer"), "job=us");
        List<ChangeEvent> other = read("pg-identity", "debezium-json.jsonl", keys, "include-tables=eu\\.customer");

        assertThatThrownBy(() -> apply(target, other, "job=eu"))
                .hasMessageContainingAll("pg_identity.us.customer", "pg_identity.eu.customer", "table-names");
        apply(target, other, "job=eu", "table-names=eu.customer=eu_{table}");

        assertThat(copies(target)).containsExactly("customer", "eu_customer");
        assertThat(target.rows("customer"))
                .isEqualTo(Server.afterWorkload("pg-identity").rows("us.customer"));
    }

    @Test
    void aNameThatPostgresqlWouldCutIsRefused() {
        Script script = new Script("CREATE TABLE " + "订".repeat(22) + " (id INT)");
        Database target = Server.POSTGRESQL.newDatabase();

        assertThatThrownBy(() -> apply(target, script.events)).hasMessageContainingAll("too long", "table-names");
    }

    @Test
    void aJobWhoseTablesWereAllDroppedStartsAgain() {
        Script script = new Script("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (1)");
        Database target = Server.POSTGRESQL.newDatabase();

        for (int run = 0; run < 2; run++) {
            target.execute("DROP TABLE IF EXISTS t");
            try (JdbcSink sink = Sinks.open(target.url())) {
                Sinks.writeAll(sink, script.events);
            }
            script.assertCopiedTo(target);
        }
    }

    @ParameterizedTest
    @EnumSource
    void largeValuesArriveAndOneThatTheServerWouldHangUpOnIsRefused(Driver driver) {
        Database target = driver.server.newDatabase();
        RowSchema schema = RowSchema.builder(TableId.of("shop", "t"))
                .column("id", Kind.INT)
                .column("v", Kind.TEXT)
                .key("id")
                .build();
        IntFunction<ChangeEvent> ofLength = length -> RowChange.insert(RowImage.builder(schema)
                        .set("id", length)
                        .set("v", "'".repeat(length))
                        .build())
                .build();

        apply(
                driver.url(target),
                IntStream.range(0, 20)
                        .mapToObj(i -> ofLength.apply(500_000 + i))
                        .toList());

        assertThat(target.query("SELECT count(*) FROM t WHERE v = repeat('''', id)"))
                .containsExactly(List.of("20"));
        if (driver.server == Server.MARIADB) {
            assertThatThrownBy(() -> apply(driver.url(target), List.of(ofLength.apply(1 << 23))))
                    .hasMessageContainingAll("target's t", "max_allowed_packet");
        }
    }

    @Test
    void aTableWithoutTransactionsIsRefused() {
        Script script = new Script("CREATE TABLE t (n INT)");
        Database target = Server.MARIADB.newDatabase();
        target.execute("CREATE TABLE t (n INT) ENGINE=MyISAM");

        assertThatThrownBy(() -> apply(target, script.events)).hasMessageContaining("InnoDB");
    }

    @ParameterizedTest
    @EnumSource
    void errorsHoldNoRowValueAndNoPassword(Driver driver) {
        Script script = new Script("CREATE TABLE t (v VARCHAR(20))", "INSERT INTO t VALUES ('secret'), ('secret')");
        Database target = driver.server.newDatabase();
        target.execute("CREATE TABLE t (v VARCHAR(20) UNIQUE)");
        String url = driver.url(target);

        assertThatThrownBy(() -> apply(url, script.events))
                .hasMessageContaining("constraint")
                .hasMessageNotContaining("secret")
                .hasNoCause();
        for (String bad : List.of(
                url.replace(target.password(), "secret"),
                url.replaceFirst(":\\d+/", ":secret/"),
                url.replace(target.password(), "secret").replace('?', ';'),
                url.replace(target.password(), "secret").replace("jdbc:", "odbc:"))) {
            assertThatThrownBy(() -> JdbcSink.open(bad, Map.of("retry-seconds", "0")))
                    .isInstanceOfAny(JdbcSinkException.class, IllegalArgumentException.class)
                    .hasMessageNotContaining("secret")
                    .hasNoCause();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1:1?password=secret",
                "127.0.0.1:1/a/b?password=secret",
                "127.0.0.1:secret/a",
                "127.0.0.1:1;password=secret/a",
                "ann:secret@127.0.0.1/a",
                "ann:secret?@127.0.0.1:1/a"
            })
    void aMalformedUrlDoesNotReachTheLogOfPostgresqlsDriver(String address) {
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
        Logger log = Logger.getLogger("org.postgresql");
        log.addHandler(handler);
        try {
            assertThatThrownBy(() -> JdbcSink.open("jdbc:postgresql://" + address, Map.of("retry-seconds", "0")))
                    .hasMessageContaining("jdbc:postgresql://HOST:PORT/DATABASE");
        } finally {
            log.removeHandler(handler);
            handler.close();
        }

        assertThat(logged.toByteArray()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:1,127.0.0.1:2/a", "?host=127.0.0.1&port=1"})
    void otherFormsOfAnAddressReachPostgresqlsDriver(String address) {
        assertThatThrownBy(() -> JdbcSink.open("jdbc:postgresql://" + address, Map.of("retry-seconds", "0")))
                .isInstanceOf(JdbcSinkException.class);
    }
}
