package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work, done by Changewire and by its peers.
 *
 * @param title what the work is; unique within its suite
 * @param workloads the inputs, by name
 * @param sides Changewire first, then the peers
 * @param normalize removes differences of spelling from a value, before the sides' values are compared
 * @param inAnyOrder whether a message's values can come in another order, as from a peer's hash maps
 */
record Comparison(
        String title,
        Map<String, Supplier<List<byte[]>>> workloads,
        List<Side> sides,
        UnaryOperator<@Nullable Object> normalize,
        boolean inAnyOrder) {

    Comparison(
            String title,
            Map<String, Supplier<List<byte[]>>> workloads,
            List<Side> sides,
            UnaryOperator<@Nullable Object> normalize) {
        this(title, workloads, sides, normalize, false);
    }

    /**
     * A contender and how to run it.
     *
     * @param onCanalsProtobuf whether its JVM runs on protobuf-java 3.6.1 rather than on the version that we ship
     */
    record Side(String name, Supplier<Contender> contender, boolean onCanalsProtobuf) {
        static Side of(String name, Supplier<Contender> contender) {
            return new Side(name, contender, false);
        }
    }

    /** The same work by Changewire and the same peers, on other inputs. */
    Comparison on(String otherTitle, Map<String, Supplier<List<byte[]>>> otherWorkloads) {
        return new Comparison(otherTitle, otherWorkloads, sides, normalize, inAnyOrder);
    }

    List<byte[]> messages(String workload) {
        return requireNonNull(workloads.get(workload), workload).get();
    }

    /** Throws unless every peer reads from each message the values that Changewire does; returns their number. */
    long check(String workload) throws IOException {
        List<Contender> contenders =
                sides.stream().map(side -> side.contender().get()).toList();
        long count = 0;
        for (byte[] message : messages(workload)) {
            List<@Nullable Object> ours = values(contenders.get(0), message);
            count += ours.size();
            for (int peer = 1; peer < sides.size(); peer++) {
                List<@Nullable Object> theirs = values(contenders.get(peer), message);
                if (!ours.equals(theirs)) {
                    throw new IllegalStateException("%s, %s: Changewire read%n%s%nand %s read%n%s"
                            .formatted(title, workload, ours, sides.get(peer).name(), theirs));
                }
            }
        }
        if (count == 0) {
            throw new IllegalStateException(title + ", " + workload + ": no side read any value");
        }
        return count;
    }

    private List<@Nullable Object> values(Contender contender, byte[] message) throws IOException {
        List<@Nullable Object> values = new ArrayList<>();
        Sink sink = value -> values.add(comparable(normalize.apply(value)));
        contender.read(message, sink);
        contender.finish(sink);
        joinBatches(values);
        if (inAnyOrder) {
            values.sort(Comparator.comparing(value -> value == null ? "" : value.getClass() + " " + value));
        }
        return values;
    }

    /** Sides may cut a table's rows into other batches, so those with the same columns are joined. */
    private static void joinBatches(List<@Nullable Object> values) {
        Map<Set<String>, Columns> joined = new HashMap<>();
        values.removeIf(value -> {
            Columns earlier = value instanceof Columns batch ? joined.putIfAbsent(batch.byName.keySet(), batch) : null;
            if (earlier != null && value instanceof Columns batch) {
                earlier.byName.forEach((name, column) -> column.addAll(batch.byName.get(name)));
            }
            return earlier != null;
        });
    }

    /** A batch's values as text. */
    record Columns(Map<String, List<@Nullable Object>> byName) {}

    private static @Nullable Object comparable(@Nullable Object value) {
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    /**
     * Takes MySQL's spelling and Canal's to one. Canal writes 250.0 and 80.0 where MySQL prints 250.00 and 80, and a
     * character for each byte of a hash where MySQL prints two hex digits.
     */
    static @Nullable Object inOneSpelling(@Nullable Object value) {
        if (value instanceof String hex && hex.matches("[0-9A-F]{32}")) {
            return new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        }
        return value instanceof String text && text.matches("-?\\d+\\.\\d+") ? text.replaceFirst("\\.?0*$", "") : value;
    }
}
