package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import io.changewire.cli.Main;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What {@code benchmarks/export} runs. The arguments are a folder, a size in bytes, a number of runs, and
 * {@code log} or {@code latest}.
 *
 * <p>Both sides use every core, and Zstandard at level 1. DuckDB is told the columns' types, and only its query is timed.
 */
public final class ExportBenchmark {
    private static final int WARM_UPS = 4;
    private static final String LOG = "perf_orders.orders.1.parquet";
    private static final String LATEST = "perf_orders.orders.parquet";

    private static final String CHANGES = """
            SELECT lower(type) AS _op, unnest(r) FROM (SELECT type, unnest(data) AS r FROM read_json('%s',
              format = 'newline_delimited', columns = {type: 'VARCHAR', data: 'STRUCT(id UBIGINT, order_no VARCHAR,
              user_id BIGINT, shop_id INT, status INT, total_amount DECIMAL(12,2), discount DECIMAL(10,2),
              channel VARCHAR, address VARCHAR, remark VARCHAR, paid_at TIMESTAMP, created_at TIMESTAMP,
              updated_at TIMESTAMP, version INT)[]'}))""";

    /** Each key's last change. That is right only because this input changes no key, and has no partial row or DDL. */
    private static final String LAST_CHANGES = """
            SELECT * EXCLUDE (_op, n) FROM (SELECT *, row_number() OVER () AS n FROM (%s))
            QUALIFY row_number() OVER (PARTITION BY id ORDER BY n DESC) = 1 AND _op <> 'delete'""";

    private final Path folder;
    private final Path input;
    private final Statement duckDb;
    private final boolean isLatest;
    private final String file;
    private int outputs;

    private ExportBenchmark(Path folder, Statement duckDb, boolean isLatest) {
        this.isLatest = isLatest;
        file = isLatest ? LATEST : LOG;
        this.folder = folder;
        this.duckDb = duckDb;
        input = folder.resolve("orders.jsonl");
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            new ExportBenchmark(Path.of(args[0]), statement, args[3].equals("latest"))
                    .run(Long.parseLong(args[1]), Integer.parseInt(args[2]));
        }
    }

    private void run(long size, int runs) throws Exception {
        writeInput(size);
        requireSameRows(time(this::copy).file, time(this::exportHere).file);
        for (int run = 0; run < WARM_UPS; run++) {
            time(this::exportHere);
        }
        List<Timed> peer = new ArrayList<>();
        List<Timed> warm = new ArrayList<>();
        List<Timed> cold = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            peer.add(time(this::copy));
            warm.add(time(this::exportHere));
            cold.add(time(this::exportInAProcess));
        }
        System.out.printf(
                Locale.ROOT,
                "| %d MB of Canal JSON on %d cores | Seconds | CPU seconds | Times DuckDB's speed | MB of Parquet |%n"
                        + "|---|--:|--:|--:|--:|%n",
                Files.size(input) / 1_000_000,
                Runtime.getRuntime().availableProcessors());
        print("DuckDB's query", median(peer), median(peer), true);
        print("`export` in a JVM that has run it before", median(warm), median(peer), true);
        print("`./changewire export`, the whole process", median(cold), median(peer), false);
    }

    /** Each repetition of the capture is another day's, with other keys and texts, as a real log's rows would be. */
    private void writeInput(long size) throws IOException {
        String capture = Suites.messages("perf-orders", CanalJsonSuite.CAPTURE).stream()
                .map(message -> new String(message, UTF_8) + '\n')
                .collect(Collectors.joining());
        long days = Math.max(size / capture.getBytes(UTF_8).length, 1);
        try (Writer out = Files.newBufferedWriter(input)) {
            for (int day = 0; day < days; day++) {
                LocalDate date = LocalDate.of(2024, 2, 3).plusDays(day);
                out.write(capture.replace("2024-02-03", date.toString())
                        .replace("SO20240203", "SO" + date.format(DateTimeFormatter.BASIC_ISO_DATE))
                        .replace("\"id\":\"7", "\"id\":\"" + (100 + day))
                        .replaceAll("(\"(?:address|remark)\":\")(?!varchar)", "$1 " + day));
            }
        }
    }

    private void copy(Path out) throws IOException, SQLException {
        String changes = CHANGES.formatted(input);
        duckDb.execute("COPY (%s) TO '%s' (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)"
                .formatted(
                        isLatest ? LAST_CHANGES.formatted(changes) : changes,
                        Files.createDirectory(out).resolve(file)));
    }

    private List<String> arguments(Path out) {
        List<String> arguments = new ArrayList<>(List.of("export", "--out", out.toString(), input.toString()));
        if (isLatest) {
            arguments.add("--latest");
        }
        return arguments;
    }

    private void exportHere(Path out) {
        String[] args = arguments(out).toArray(String[]::new);
        requireSuccess(Main.run(InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, args));
    }

    private void exportInAProcess(Path out) throws IOException, InterruptedException {
        List<String> command = arguments(out);
        command.add(0, "./changewire");
        requireSuccess(new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor());
    }

    private static void requireSuccess(int status) {
        if (status != 0) {
            throw new IllegalStateException("The export ended with status " + status);
        }
    }

    private void requireSameRows(Path peers, Path ours) throws SQLException {
        String theirs = "(FROM '" + peers + "')";
        String mine = "(SELECT * " + (isLatest ? "" : "EXCLUDE (_seq, _absent, _old_key)") + " FROM '" + ours + "')";
        try (ResultSet differences = duckDb.executeQuery(
                "(%1$s EXCEPT ALL %2$s) UNION ALL (%2$s EXCEPT ALL %1$s) LIMIT 1".formatted(theirs, mine))) {
            if (differences.next()) {
                throw new IllegalStateException("DuckDB's file and ours hold different rows");
            }
        }
    }

    private Timed time(Conversion conversion) throws Exception {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Path out = folder.resolve("out" + ++outputs);
        long cpu = system.getProcessCpuTime();
        long start = System.nanoTime();
        conversion.writeTo(out);
        return new Timed(
                (System.nanoTime() - start) / 1e9, (system.getProcessCpuTime() - cpu) / 1e9, out.resolve(file));
    }

    private static Timed median(List<Timed> runs) {
        return runs.stream()
                .sorted(Comparator.comparingDouble(Timed::seconds))
                .toList()
                .get(runs.size() / 2);
    }

    private static void print(String name, Timed run, Timed peer, boolean isThisProcess) throws IOException {
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %s | %.2f | %.1f |%n",
                name,
                run.seconds,
                isThisProcess ? String.format(Locale.ROOT, "%.2f", run.cpuSeconds) : "",
                peer.seconds / run.seconds,
                Files.size(run.file) / 1e6);
    }

    private interface Conversion {
        void writeTo(Path folder) throws Exception;
    }

    private record Timed(double seconds, double cpuSeconds, Path file) {}
}
