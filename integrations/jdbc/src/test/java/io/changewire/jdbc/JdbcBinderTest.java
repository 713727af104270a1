package io.changewire.jdbc;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcBinderTest {
    private final TimeZone original = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, Asia/Shanghai, types",
        "MYSQL, Asia/Shanghai, types",
        "MARIADB, America/New_York, timezone",
        "MYSQL, Asia/Shanghai, timezone"
    })
    void mysqlsValuesArriveInTablesOfTheirOwnTypes(Driver driver, String zone, String scenario) throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        Database source = Server.afterWorkload(scenario);
        Database target = Server.MARIADB.newDatabase();
        source.tables()
                .forEach(table -> target.execute("CREATE TABLE " + table + " LIKE " + source.name() + "." + table));
        String capture = scenario.equals("types") ? "canal-protobuf.frames" : "debezium-json.jsonl";

        copy(driver.url(target), scenario, capture, source.tables());

        assertThat(source.tables())
                .allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Asia/Shanghai", "America/New_York"})
    void postgresqlsValuesArriveInTablesOfTheirOwnTypes(String zone) throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        Database source = Server.afterWorkload("pg-types");
        Database target = Server.POSTGRESQL.newDatabase();
        target.runWorkload("pg-types");
        List<String> tables = List.of(
                "t_int",
                "t_numeric",
                "t_float",
                "t_text",
                "t_date",
                "t_timestamp",
                "t_timestamptz",
                "t_net",
                "t_range",
                "t_point");
        target.execute("TRUNCATE " + String.join(", ", tables));

        copy(target.url(), "pg-types", "debezium-json.jsonl", tables);

        assertThat(tables).allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
    }

    @Test
    void postgresqlTakesMysqlsTimesAndJson() throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        Database target = Server.POSTGRESQL.newDatabase();
        target.execute(
                "CREATE TABLE moment (id int, ts timestamptz, ts6 timestamptz, dt timestamp, d date, t time)",
                "CREATE TABLE t_json (id int, c_json json)");

        copy(target.url(), "timezone", "debezium-json.jsonl", List.of("moment"));
        copy(target.url(), "types", "debezium-json.jsonl", List.of("t_json"));

        assertThat(target.rows("moment"))
                .isEqualTo(Server.afterWorkload("timezone").rows("moment"));
        assertThat(target.rows("t_json"))
                .isEqualTo(Server.afterWorkload("types").rows("t_json"));
    }

    @Test
    void aValueThatTheDatabaseLacksIsRefusedByItsColumn() {
        Database target = Server.POSTGRESQL.newDatabase();
        target.execute("CREATE TABLE odd_date (id int, d date, dt text, dt6 text, ts text, ts3 text, y int)");

        assertThatThrownBy(() -> copy(target.url(), "odd-values", "canal-json.jsonl", List.of("odd_date")))
                .isInstanceOf(DecodeException.class)
                .hasMessageContainingAll("odd_date.d", "invalid-dates=null");
    }

    private static void copy(String url, String scenario, String capture, List<String> tables)
            throws IOException, SQLException {
        Path file = TestData.capture(scenario, capture);
        try (Connection connection = DriverManager.getConnection(url);
                Stream<ChangeEvent> events = Codecs.read(file, TestData.options(file))) {
            for (RowChange change : TestData.rows(events.toList())) {
                String table = change.table().name();
                if (!tables.contains(table)) {
                    continue;
                }
                try (PreparedStatement delete = connection.prepareStatement("DELETE FROM " + table + " WHERE id = ?")) {
                    JdbcBinder.of(delete).bind(1, change.row(), "id");
                    delete.execute();
                }
                if (change.after() != null) {
                    insert(connection, table, change.after());
                }
            }
        }
    }

    private static void insert(Connection connection, String table, RowImage row) throws SQLException {
        String marks = String.join(", ", nCopies(row.size(), "?"));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + table + " VALUES (" + marks + ")")) {
            JdbcBinder binder = JdbcBinder.of(insert);
            for (int column = 0; column < row.size(); column++) {
                binder.bind(column + 1, row, column);
            }
            insert.execute();
        }
    }
}
