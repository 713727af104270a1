package io.changewire.jdbc.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.jdbc.JdbcSink;
import io.changewire.testing.Manual;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ManualTest {
    @Test
    void thePageListsTheOptionsAndShowsProgramsThatAreTested() throws IOException {
        Manual.table("jdbc.md", "options", Manual.options("", JdbcSink.options()));

        assertThat(Manual.snippetsMissingFrom("jdbc.md", "integrations/jdbc/src", "examples/kafka-clients/src"))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theProgramCopiesAFile(Server server) throws IOException {
        Database target = server.newDatabase();

        CopyFile.main(
                new String[] {TestData.capture("basic", "canal-json.jsonl").toString(), target.url()});

        assertThat(target.rows("basic_user"))
                .isEqualTo(Server.afterWorkload("basic").rows("user"));
    }

    @ParameterizedTest
    @EnumSource
    void theProgramLogsInstantsAndTimes(Server server) throws Exception {
        Database target = server.newDatabase();
        target.execute("CREATE TABLE audit (op text, ts " + (server == Server.MARIADB ? "timestamp" : "timestamptz")
                + ", t time)");

        AuditLog.main(new String[] {
            TestData.capture("timezone", "debezium-json.jsonl").toString(), target.url()
        });

        assertThat(target.rows("audit"))
                .hasSize(7)
                .contains(Map.of("op", "DELETE", "ts", "2023-12-31 20:30:00", "t", "20:30:00"));
    }
}
