package io.changewire.testing.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The modules that use the servers exercise them in every build. */
@Tag("full")
class ServerTest {
    @ParameterizedTest
    @EnumSource
    void committedRowsOutliveACrash(Server server) {
        Database database = server.newDatabase();
        database.execute("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (7)");

        server.stop();
        assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
        server.start();

        assertThat(database.query("SELECT a FROM t")).containsExactly(List.of("7"));
    }

    @ParameterizedTest
    @CsvSource({
        "basic, user, 3",
        "odd-values, odd_date, 7",
        "types, t_json, 5",
        "perf-orders, orders, 1911",
        "pg-identity, line, 4",
        "pg-modes, special, 6",
        "pg-types, t_date, 11"
    })
    void aWorkloadLeavesItsRows(String scenario, String table, String rows) {
        assertThat(Server.afterWorkload(scenario).query("SELECT count(*) FROM " + table))
                .containsExactly(List.of(rows));
    }
}
