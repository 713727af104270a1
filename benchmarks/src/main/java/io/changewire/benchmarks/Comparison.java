package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
        contender.read(message, value -> values.add(normalize.apply(value)));
        if (inAnyOrder) {
            values.sort(Comparator.comparing(value -> value == null ? "" : value.getClass() + " " + value));
        }
        return values;
    }

    /** Numbers lose their trailing zeros: Canal writes 250.0 and 80.0 where MySQL prints 250.00 and 80. */
    static @Nullable Object withoutTrailingZeros(@Nullable Object value) {
        return value instanceof String text && text.matches("-?\\d+\\.\\d+") ? text.replaceFirst("\\.?0*$", "") : value;
    }
}
