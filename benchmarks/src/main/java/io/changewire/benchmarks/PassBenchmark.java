package io.changewire.benchmarks;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The one JMH benchmark: a pass of one contender over one workload. Each has a JVM of its own. */
@State(Scope.Thread)
public class PassBenchmark {
    @Param("protobuf")
    public String suite = "";

    @Param("0")
    public int comparison;

    @Param("perf-orders")
    public String workload = "";

    @Param("0")
    public int side;

    private List<byte[]> messages = List.of();
    private Supplier<Contender> maker = () -> (message, sink) -> {};
    private @Nullable Contender contender;

    @Setup
    public void prepare() throws IOException {
        Comparison chosen = Suites.named(suite).get(comparison);
        Comparison.Side timed = chosen.sides().get(side);
        String protobuf = CodedInputStream.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        if (protobuf.endsWith(Report.CANALS_PROTOBUF) != timed.onCanalsProtobuf()) {
            throw new IllegalStateException(timed.name() + " would run on " + protobuf);
        }
        messages = chosen.messages(workload);
        maker = timed.contender();
        if (Condition.chosen() == Condition.COLD) {
            messages = messages.subList(0, Math.min(messages.size(), Condition.COLD_MESSAGES));
        }
        if (Condition.chosen() == Condition.MIXED) {
            decodeEveryFormat();
        }
    }

    private void decodeEveryFormat() throws IOException {
        for (Comparison format : Suites.eachFormat()) {
            Contender other = format.sides().get(Math.min(side, 1)).contender().get();
            List<byte[]> capture = format.messages("perf-orders");
            for (int pass = 0; pass < 20; pass++) {
                for (byte[] message : capture) {
                    other.read(message, value -> {});
                }
            }
        }
    }

    @Benchmark
    public void pass(Blackhole blackhole) throws IOException {
        // Made in the first pass, which only a cold run times.
        if (contender == null) {
            contender = maker.get();
        }
        Sink sink = blackhole::consume;
        for (byte[] message : messages) {
            contender.read(message, sink);
        }
    }
}
