package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.resume;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows that a real MariaDB's foreign keys change, of which its log tells nothing. */
class CascadesTest {
    private static final String BOTH = " ON DELETE CASCADE ON UPDATE CASCADE";
    private static final List<String> TABLES = List.of(
            "CREATE TABLE shop (id INT PRIMARY KEY, code VARCHAR(9) UNIQUE)",
            "CREATE TABLE sale (shop INT, id INT, PRIMARY KEY (shop, id), FOREIGN KEY (shop) REFERENCES shop (id)"
                    + BOTH + ")",
            "CREATE TABLE line (shop INT, sale INT, n INT, FOREIGN KEY (shop, sale) REFERENCES sale (shop, id)" + BOTH
                    + ")",
            "CREATE TABLE staff (id INT PRIMARY KEY, boss INT, code VARCHAR(9), FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE CASCADE,"
                    + " FOREIGN KEY (code) REFERENCES shop (code) ON DELETE SET NULL ON UPDATE CASCADE)",
            "CREATE TABLE badge (id INT PRIMARY KEY, staff INT, FOREIGN KEY (staff) REFERENCES staff (id) ON DELETE CASCADE ON UPDATE SET NULL)");

    private static Script history() {
        Script script = new Script(TABLES.toArray(String[]::new));
        script.run(
                "INSERT INTO shop VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "INSERT INTO sale VALUES (1, 1), (1, 2), (2, 1), (3, 1)",
                "INSERT INTO line VALUES (1, 1, 1), (1, 1, 1), (1, 2, 2), (2, 1, 3), (3, 1, 4)",
                "INSERT INTO staff VALUES (1, NULL, 'a'), (4, NULL, 'b'), (5, NULL, 'a')",
                "INSERT INTO staff VALUES (2, 1, 'b'), (3, 2, 'c')",
                "INSERT INTO badge VALUES (1, 3), (2, 4), (3, 5)",
                "UPDATE shop SET id = 7 WHERE id = 1",
                "INSERT INTO shop VALUES (1, 'd')",
                "INSERT INTO sale VALUES (1, 1)",
                "UPDATE shop SET code = 'e' WHERE id = 7",
                "DELETE FROM shop WHERE id = 2",
                "UPDATE sale SET id = 9 WHERE shop = 7 AND id = 2",
                "UPDATE staff SET boss = 3 WHERE id = 1",
                "DELETE FROM staff WHERE id = 1",
                "UPDATE staff SET id = 6 WHERE id = 4",
                "DELETE FROM line WHERE shop = 7 AND n = 1 LIMIT 1");
        return script;
    }

    /** The target has the first so many tables with their foreign keys, and the sink creates the others. */
    @ParameterizedTest
    @CsvSource({
        "MARIADB, 0, false",
        "POSTGRESQL, 0, true",
        "MARIADB, 5, true",
        "POSTGRESQL, 5, false",
        "POSTGRESQL, 2, false",
        "MARIADB, 4, true"
    })
    void theCopyEqualsTheSourceWhicheverForeignKeysItHas(Server server, int made, boolean splitsKeyChanges) {
        Script script = history();
        Database target = server.newDatabase();
        TABLES.subList(0, made).forEach(target::execute);

        apply(
                target,
                splitsKeyChanges ? asDebezium(script.events) : script.events,
                "batch-size=" + (splitsKeyChanges ? 1 : 5000));

        script.assertCopiedTo(target);
    }

    @Test
    void foreignKeysAreRememberedAcrossRestartsAndRenames() {
        Script script = new Script(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT)",
                "INSERT INTO p VALUES (1), (2)",
                "INSERT INTO c VALUES (1, 1), (2, 2)",
                "ALTER TABLE c ADD CONSTRAINT link FOREIGN KEY (p) REFERENCES p (id)" + BOTH,
                "RENAME TABLE p TO q",
                "DELETE FROM q WHERE id = 1",
                "ALTER TABLE c DROP FOREIGN KEY link",
                "DELETE FROM q WHERE id = 2");
        Database target = Server.POSTGRESQL.newDatabase();

        for (int count = 1; count <= script.events.size(); count++) {
            resume(target, script.events.subList(0, count));
        }

        script.assertCopiedTo(target);
        assertThat(target.query("SELECT indexdef FROM pg_indexes WHERE tablename = 'c'")
                        .toString())
                .contains("(p)");
    }

    @ParameterizedTest
    @EnumSource
    void withoutDdlTheTargetsOwnForeignKeysSeeAChangeOfKeyAsAnUpdate(Server server) {
        Script script = history();
        Database target = server.newDatabase();
        TABLES.forEach(target::execute);

        apply(
                target,
                asDebezium(script.events.stream()
                        .filter(RowChange.class::isInstance)
                        .toList()));

        script.assertCopiedTo(target);
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, abe, ABÉ", "POSTGRESQL, abe, ABÉ", "MARIADB, Łódź, lodz", "POSTGRESQL, ねこ, ネコ"})
    void aChildThatOnlyTheSourcesCollationTiesToItsParentStopsTheRun(Server server, String parent, String child) {
        String code = "code VARCHAR(5) COLLATE utf8mb4_unicode_520_ci";
        Script script = new Script(
                "CREATE TABLE p (" + code + " PRIMARY KEY)",
                "CREATE TABLE c (" + code + ", FOREIGN KEY (code) REFERENCES p (code)" + BOTH + ")",
                "INSERT INTO p VALUES ('" + parent + "')",
                "INSERT INTO c VALUES ('" + child + "')",
                "DELETE FROM p");

        assertThatThrownBy(() -> apply(server.newDatabase(), script.events))
                .hasMessageContainingAll("shop.c", "collation");
    }

    @Test
    void aLoadedChildOfWhichOnlyTheForeignKeyIsKnownStopsTheRunUnlessCascadesAreIgnored() {
        String child = "CREATE TABLE c (p INT)";
        Script script = new Script(child, "CREATE TABLE p (id INT PRIMARY KEY)", "INSERT INTO p VALUES (1)");
        script.run("ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES p (id)" + BOTH, "DELETE FROM p");
        List<ChangeEvent> events = script.events.subList(1, script.events.size());
        Database target = Server.POSTGRESQL.newDatabase();
        target.execute(child, "INSERT INTO c VALUES (1)");

        assertThatThrownBy(() -> resume(target, events)).hasMessageContainingAll("shop.c", "same foreign key");

        resume(target, events, "ignore-cascade=true");
        assertThat(target.rows("p")).isEmpty();
        assertThat(target.rows("c")).hasSize(1);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void randomHistoriesEndInTheSourcesTables(Server server) {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            Script script = new Script(TABLES.toArray(String[]::new));
            for (int count = 0; count < 200; count++) {
                try {
                    script.run(randomStatement(random));
                } catch (IllegalStateException e) {
                    assertThat(e)
                            .as("Only a constraint may refuse a statement")
                            .cause()
                            .isInstanceOf(SQLIntegrityConstraintViolationException.class);
                }
            }
            try (Database target = server.newDatabase()) {
                TABLES.subList(0, seed % 6).forEach(target::execute);
                List<ChangeEvent> events = seed < 6 ? script.events : asDebezium(script.events);
                apply(target, events, "batch-size=" + (1 + random.nextInt(60)));
                script.assertCopiedTo(target);
            }
        }
    }

    private static String randomStatement(Random random) {
        List<String> forms = List.of(
                "INSERT INTO shop VALUES (%d, 'c%d')",
                "INSERT INTO shop VALUES (%d, 'c%d')",
                "INSERT INTO sale VALUES (%d, %d)",
                "INSERT INTO sale VALUES (%d, %d)",
                "INSERT INTO line VALUES (%d, %d, 0)",
                "INSERT INTO line VALUES (%d, %d, 1)",
                "INSERT INTO staff VALUES (%d, NULL, 'c%d')",
                "INSERT INTO badge VALUES (%d, %d)",
                "UPDATE staff SET boss = %d WHERE id = %d",
                "UPDATE staff SET id = %d WHERE id = %d",
                "UPDATE shop SET id = %d WHERE id = %d",
                "UPDATE shop SET code = 'c%d' WHERE id = %d",
                "UPDATE sale SET id = %d WHERE shop = %d LIMIT 1",
                "DELETE FROM shop WHERE id = %d AND %d < 2",
                "DELETE FROM staff WHERE id = %d AND %d < 2");
        return forms.get(random.nextInt(forms.size())).formatted(random.nextInt(4), random.nextInt(4));
    }

    /** Debezium sends a change of key as a delete and an insert at one position. */
    private static List<ChangeEvent> asDebezium(List<ChangeEvent> events) {
        List<ChangeEvent> split = new ArrayList<>();
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change) {
                Source source = change.source().toBuilder()
                        .position("mysql-bin.000001", split.size())
                        .extras(Map.of("connector", "mariadb"))
                        .build();
                if (change.operation() == Operation.UPDATE
                        && change.keyColumns().stream().anyMatch(change::isChanged)) {
                    split.add(RowChange.delete(change.before()).source(source).build());
                    split.add(RowChange.insert(change.after()).source(source).build());
                } else {
                    split.add(change.toBuilder().source(source).build());
                }
            } else {
                split.add(event);
            }
        }
        return split;
    }
}
