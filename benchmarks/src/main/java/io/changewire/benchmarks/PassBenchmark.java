package io.changewire.benchmarks;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.List;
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
    private Contender contender = (message, sink) -> {};

    @Setup
    public void prepare() {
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
        contender = timed.contender().get();
    }

    @Benchmark
    public void pass(Blackhole blackhole) throws IOException {
        Sink sink = blackhole::consume;
        for (byte[] message : messages) {
            contender.read(message, sink);
        }
    }
}
