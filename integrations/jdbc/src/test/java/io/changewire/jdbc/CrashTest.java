package io.changewire.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The script has tables without a key, and DDL that gives another result if it runs twice. */
class CrashTest {
    private static Script everyKind;

    private static synchronized Script script() {
        if (everyKind == null) {
            everyKind = new Script(DdlTest.EVERY_KIND);
        }
        return everyKind;
    }

    @ParameterizedTest
    @EnumSource
    void killedAtRandomPointsItEndsWithTheRightTables(Server server) {
        Random random = new Random(1);

        assertThat(killsUntilDone(server, () -> random.nextInt(12) == 0)).isGreaterThan(5);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void killedAtEachPointItEndsWithTheRightTables(Server server) {
        int kills = 1;
        for (int point = 1; kills > 0; point++) {
            AtomicInteger left = new AtomicInteger(point);
            kills = killsUntilDone(server, () -> left.decrementAndGet() == 0);
        }
    }

    private static int killsUntilDone(Server server, BooleanSupplier kills) {
        List<ChangeEvent> events = script().events;
        FaultyDriver.killWhen(kills);
        try (Database target = server.newDatabase()) {
            for (int run = 0; ; run++) {
                try {
                    // A process that is killed closes nothing.
                    JdbcSink sink = Sinks.open(FaultyDriver.PREFIX + target.url(), "batch-size=3");
                    // Several events are one message, so a run can end inside a message.
                    for (int offset = (int) sink.nextOffset("topic", 0).orElse(0);
                            offset * 4 < events.size();
                            offset++) {
                        sink.write(
                                "topic",
                                0,
                                offset,
                                events.subList(offset * 4, Math.min(offset * 4 + 4, events.size())));
                    }
                    sink.close();
                    script().assertCopiedTo(target);
                    return run;
                } catch (FaultyDriver.Killed e) {
                    assertThat(run).isLessThan(1000);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatWasDoneThoughItsAnswerWasLostIsNotDoneAgain(Server server) {
        Random random = new Random(2);
        Database target = server.newDatabase();
        List<ChangeEvent> events = script().events;
        List<String> notices = new ArrayList<>();
        FaultyDriver.loseAnswerWhen(() -> random.nextInt(12) == 0);

        try (JdbcSink sink =
                JdbcSink.open(FaultyDriver.PREFIX + target.url(), Sinks.options("batch-size=2"), notices::add)) {
            events.forEach(sink::write);
        }

        assertThat(notices).hasSizeGreaterThan(5);
        script().assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void itWaitsForADatabaseThatIsAway(Server server) {
        Database target = server.newDatabase();
        List<ChangeEvent> events = script().events;
        List<String> notices = new ArrayList<>();

        try (JdbcSink sink = JdbcSink.open(target.url(), Sinks.options("batch-size=2"), notice -> {
            notices.add(notice);
            new Thread(server::start).start();
        })) {
            events.subList(0, 5).forEach(sink::write);
            server.stop();
            events.subList(5, events.size()).forEach(sink::write);
        }

        assertThat(notices).singleElement().asString().contains("trying again for 600 seconds");
        script().assertCopiedTo(target);
    }

    @ParameterizedTest
    @EnumSource
    void theSecondOfTwoSinksOfOneJobIsStopped(Server server) {
        Script script = new Script("CREATE TABLE log (n INT)", "INSERT INTO log VALUES (1), (1)");
        Database target = server.newDatabase();

        try (JdbcSink first = Sinks.open(target.url());
                JdbcSink second = Sinks.open(target.url())) {
            Sinks.writeAll(first, script.events);
            Sinks.writeAll(second, script.events);
            first.flush();

            assertThatThrownBy(second::flush)
                    .isInstanceOf(JdbcSinkException.class)
                    .hasMessageContaining("option job");
        }

        script.assertCopiedTo(target);
    }
}
