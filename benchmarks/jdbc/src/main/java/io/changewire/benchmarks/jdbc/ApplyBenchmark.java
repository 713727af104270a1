package io.changewire.benchmarks.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.jdbc.JdbcSink;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Applies the decoded events of perf-orders to an empty table, by turns with the sink and with {@link StatementLoop}. Both
 * get a new connection with default settings, and commit after the same events. The sink also stores its offsets. Most of
 * the time is the server's, so this takes medians of wall time, without JMH.
 */
public final class ApplyBenchmark {
    private static final int WARM_UPS = Integer.getInteger("warmups", 20);
    private static final int ROUNDS = Integer.getInteger("rounds", 15);
    private static final double NANOS_OF_MILLI = 1e6;

    private final Database target;
    private final List<RowChange> changes;
    private final int eventsPerTransaction;
    private int jobs;

    private ApplyBenchmark(Server server, List<RowChange> changes, int eventsPerTransaction) {
        target = server.newDatabase();
        this.changes = changes;
        this.eventsPerTransaction = eventsPerTransaction;
    }

    public static void main(String[] args) throws IOException, SQLException {
        Path file = TestData.capture("perf-orders", "canal-protobuf.frames");
        List<ChangeEvent> events;
        try (Stream<ChangeEvent> read = Codecs.read(file, TestData.options(file))) {
            events = read.toList();
        }
        System.out.println("| Target | Events in a transaction | Loop, ms | Sink, ms | Ratio |\n|---|---|---|---|---|");
        for (Server server : Server.values()) {
            for (int size : new int[] {5000, 1000, 500}) {
                new ApplyBenchmark(server, TestData.rows(events), size).report(events);
            }
        }
    }

    private void report(List<ChangeEvent> withDdl) throws SQLException {
        // Both write to the table that the sink makes of the source's CREATE TABLE.
        try (JdbcSink sink = JdbcSink.open(target.url(), Map.of())) {
            withDdl.forEach(sink::write);
        }
        double[] loop = new double[ROUNDS];
        double[] sink = new double[ROUNDS];
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            loop[Math.max(round, 0)] = timeLoop();
            check(round);
            sink[Math.max(round, 0)] = timeSink();
            check(round);
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.1f | %.1f | %.1f |%n",
                target.server() == Server.MARIADB ? "MariaDB" : "PostgreSQL",
                eventsPerTransaction,
                median(loop),
                median(sink),
                median(loop) / median(sink));
    }

    private void check(int round) {
        if (round == -WARM_UPS
                && !target.rows("orders")
                        .equals(Server.afterWorkload("perf-orders").rows("orders"))) {
            throw new AssertionError("The copy is not the source's table");
        }
    }

    private double timeLoop() throws SQLException {
        target.execute("TRUNCATE TABLE orders");
        target.close();
        var connection = target.session();
        long start = System.nanoTime();
        StatementLoop.apply(connection, target.server(), changes, eventsPerTransaction);
        double millis = (System.nanoTime() - start) / NANOS_OF_MILLI;
        target.close();
        return millis;
    }

    private double timeSink() {
        target.execute("TRUNCATE TABLE orders");
        Map<String, String> options = Map.of("job", "round " + jobs++, "batch-size", "" + eventsPerTransaction);
        try (JdbcSink sink = JdbcSink.open(target.url(), options)) {
            long start = System.nanoTime();
            for (int offset = 0; offset < changes.size(); offset++) {
                sink.write("orders", 0, offset, List.of(changes.get(offset)));
            }
            sink.flush();
            return (System.nanoTime() - start) / NANOS_OF_MILLI;
        }
    }

    private static double median(double[] times) {
        Arrays.sort(times);
        return times[times.length / 2];
    }
}
