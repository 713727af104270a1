package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ColumnType;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Awkward statements, read by us and run by a real MariaDB, whose catalog and rows must then be ours. */
class DdlTest {
    private static final String START = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b VARCHAR(10))";

    private static Database database;

    private final Events log = new Events();
    private final LatestState state = new LatestState();

    @AfterAll
    static void close() {
        if (database != null) {
            database.close();
        }
    }

    /** Each line is a test, and can have several statements. */
    static Stream<String> statements() throws IOException {
        return Files.readAllLines(TestData.root().resolve("codec-tables/src/test/resources/statements.sql")).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("--"));
    }

    @ParameterizedTest
    @MethodSource("statements")
    void tablesEndAsTheDatabasesDo(String statements) {
        if (database == null) {
            database = Server.MARIADB.newDatabase();
        }
        database.tables().forEach(table -> database.execute("DROP TABLE `" + table.replace("`", "``") + "`"));
        run(START);
        database.execute("INSERT INTO t VALUES (1, 10, '12'), (2, -5, '2.5')");
        state.add(log.insert("t", "id=1 a=10 b=12"));
        state.add(log.insert("t", "id=2 a=-5 b=2.5"));

        for (String sql : statements.split(" ;; ", -1)) {
            run(sql);
        }

        assertThat(state.tables())
                .extracting(table -> table.table().name())
                .containsExactlyInAnyOrderElementsOf(database.tables());
        state.tables().forEach(DdlTest::assertIsInCatalog);
        for (TableStructure table : state.tables()) {
            // A column whose name starts so is one whose old values no statement can tell.
            List<Map<String, String>> expected = database.rows(table.table().name());
            expected.forEach(row -> row.keySet().removeIf(name -> name.startsWith("untold")));
            assertThat(state.rowsAsTold(table.table()).stream().map(row -> Texts.of(row, table)))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private void run(String sql) {
        database.execute(sql);
        state.add(log.ddl(sql));
    }

    private static void assertIsInCatalog(TableStructure table) {
        String where = " WHERE table_schema = database() AND table_name = '"
                + table.table().name() + "'";
        assertThat(table.columns().stream().map(DdlTest::describe))
                .containsExactlyElementsOf(database
                        .query("SELECT column_name, is_nullable, column_type FROM information_schema.columns" + where
                                + " ORDER BY ordinal_position")
                        .stream()
                        .map(column -> describe(TableColumn.of(column.get(0), typeOf(column.get(2), column.get(1)))))
                        .toList());
        assertThat(table.key())
                .isEqualTo(database
                        .query("SELECT column_name FROM information_schema.statistics" + where
                                + " AND index_name = 'PRIMARY' ORDER BY seq_in_index")
                        .stream()
                        .map(column -> column.get(0))
                        .toList());
    }

    /** The type that a decoder gives to the server's own spelling. */
    private static ColumnType typeOf(String spelling, String nullable) {
        return MySqlType.parseDescribed(spelling).columnType(ZoneOffset.UTC).toBuilder()
                .nullable(nullable.equals("YES"))
                .build();
    }

    private static String describe(TableColumn column) {
        ColumnType type = column.type();
        // MariaDB's JSON is a LONGTEXT.
        return List.of(
                        column.name(),
                        type.kind() == ColumnType.Kind.JSON ? ColumnType.Kind.TEXT : type.kind(),
                        type.nullable().orElseThrow(),
                        type.precision().orElse(0),
                        type.scale().orElse(0),
                        type.length().orElse(1),
                        type.labels())
                .toString();
    }
}
