package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.testing.TestData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs a suite, and prints a Markdown table of ratios. The arguments are the suite's name and, optionally, a regular
 * expression that picks among "work workload". The property {@code forks} sets the JVMs for each figure, and {@code
 * condition} picks a {@link Condition}. Under {@code untimed=true} it only checks that the sides give the same values.
 */
public final class Report {
    static final String CANALS_PROTOBUF = "protobuf-java-3.6.1.jar";

    private static final String OPEN_TO_ARROW = "--add-opens=java.base/java.nio=ALL-UNNAMED";
    // Arrow's setters are at their fastest without bounds checks. Changewire does not call them.
    private static final String UNCHECKED_ARROW = "-Darrow.enable_unsafe_memory_access=true";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private final String suite;
    private final Pattern picked;

    private Report(String suite, Pattern picked) {
        this.suite = suite;
        this.picked = picked;
    }

    public static void main(String[] args) throws IOException, RunnerException {
        String suite =
                args.length > 0 ? args[0] : Suites.ALL.keySet().iterator().next();
        Report report = new Report(suite, Pattern.compile(args.length > 1 ? args[1] : ""));
        List<Comparison> comparisons = Suites.named(suite);
        System.out.println(
                "| Work | Workload | Peer | Times faster | Share of the peer's allocation | Our ms | Peer's ms |");
        System.out.println("|---|---|---|--:|--:|--:|--:|");
        for (int i = 0; i < comparisons.size(); i++) {
            report.run(i, comparisons.get(i));
        }
    }

    private void run(int index, Comparison comparison) throws IOException, RunnerException {
        Map<String, List<Ratio>> byPeer = new LinkedHashMap<>();
        for (String workload : comparison.workloads().keySet()) {
            if (!picked.matcher(comparison.title() + " " + workload).find()) {
                continue;
            }
            long values = comparison.check(workload);
            if (Boolean.getBoolean("untimed")) {
                print("| %s | %s | agrees on %d values | | | | |", comparison.title(), workload, values);
                continue;
            }
            Cost ours = measure(index, comparison, workload, 0);
            for (int side = 1; side < comparison.sides().size(); side++) {
                Cost theirs = measure(index, comparison, workload, side);
                Ratio ratio = new Ratio(theirs.millis() / ours.millis(), ours.bytes() / theirs.bytes());
                String peer = comparison.sides().get(side).name();
                byPeer.computeIfAbsent(peer, name -> new ArrayList<>()).add(ratio);
                print(
                        "| %s | %s | %s | %.1fx | %.2f | %.2f | %.2f |",
                        comparison.title(),
                        workload,
                        peer,
                        ratio.speed(),
                        ratio.allocation(),
                        ours.millis(),
                        theirs.millis());
            }
        }
        byPeer.forEach((peer, ratios) -> {
            if (ratios.size() > 1) {
                print(
                        "| **%s** | **geometric mean** | %s | **%.1fx** | **%.2f** | | |",
                        comparison.title(), peer, mean(ratios, Ratio::speed), mean(ratios, Ratio::allocation));
            }
        });
    }

    private Cost measure(int index, Comparison comparison, String workload, int side) throws RunnerException {
        // JMH gives its forks this property as their class path.
        Path peerJar = TestData.root().resolve("benchmarks/target/peer").resolve(CANALS_PROTOBUF);
        boolean swap = comparison.sides().get(side).onCanalsProtobuf();
        System.setProperty("java.class.path", swap ? peerJar + File.pathSeparator + CLASS_PATH : CLASS_PATH);
        RunResult result = new Runner(Condition.chosen()
                        .configure(new OptionsBuilder())
                        .include(PassBenchmark.class.getName())
                        .param("suite", suite)
                        .param("comparison", Integer.toString(index))
                        .param("workload", workload)
                        .param("side", Integer.toString(side))
                        .timeUnit(TimeUnit.MILLISECONDS)
                        .jvmArgsAppend("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", OPEN_TO_ARROW, UNCHECKED_ARROW)
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        return new Cost(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore());
    }

    private static double mean(List<Ratio> ratios, ToDoubleFunction<Ratio> figure) {
        return Math.exp(
                ratios.stream().mapToDouble(figure).map(Math::log).average().orElseThrow());
    }

    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private record Cost(double millis, double bytes) {}

    private record Ratio(double speed, double allocation) {}
}
