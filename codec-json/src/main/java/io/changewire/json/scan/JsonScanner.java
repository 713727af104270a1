package io.changewire.json.scan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.json.io.Jackson;
import io.changewire.json.io.MessageParsers;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scans a format's messages: by shape where it has one, and otherwise with Jackson, from which it then learns one.
 *
 * @param <T> the format's kind of table
 */
public final class JsonScanner<T extends Table> {
    // Learning costs more than reading. Each shape spends a credit, and each match earns one back.
    private static final int MOST_CREDIT = 4096;
    private static final int MISSES_PER_FREE_CREDIT = 64;

    private final MessageBuffer buffer = new MessageBuffer();
    private final Grammar grammar;
    private final Function<Definition, T> tables;
    private final CacheBudget budget;
    private final boolean usesShapes;
    private final int maxColumns;
    private final ShapeIndex<T> shapes;
    private final Variation variation = new Variation();
    private final Runs runs = new Runs();
    private final MessageParsers parsers = new MessageParsers();
    private final Containers containers = new Containers(parsers);

    private int credit = MOST_CREDIT;
    private int misses;
    // After two messages of one shape, the next is tried with it before any look-up.
    private @Nullable Shape<T> last;
    private boolean streak;

    /** A scanner that charges its shapes to {@code budget}. The format charges its tables, and calls {@link #clear}. */
    public JsonScanner(Grammar grammar, Function<Definition, T> tables, CacheBudget budget, Options options) {
        this.grammar = grammar;
        this.tables = tables;
        shapes = new ShapeIndex<>(grammar.tableMember);
        this.budget = budget;
        usesShapes = options.get(Options.SHAPES);
        maxColumns = options.get(Limits.MAX_COLUMNS);
    }

    /** The scan is valid until the next one. */
    public Scan<T> scan(WireMessage message) throws IOException {
        byte[] bytes = buffer.load(message);
        Shape<T> likely = streak ? last : null;
        Scan<T> scan = likely == null ? null : match(likely, message, bytes);
        if (scan != null) {
            return scan;
        }
        streak = false;
        if (!usesShapes) {
            return walk(message, bytes);
        }
        long name = shapes.findName(message);
        scan = matchAny(shapes.ofTable(message, name), likely, message, bytes);
        if (scan != null) {
            return scan;
        }
        scan = matchAny(shapes.ofShards(message, name), likely, message, bytes);
        if (scan == null) {
            return walk(message, bytes);
        }
        shapes.adopt(message, name, requireNonNull(last));
        budget.charge(ShapeIndex.NAME_BYTES);
        return scan;
    }

    private @Nullable Scan<T> matchAny(
            List<Shape<T>> candidates, @Nullable Shape<T> tried, WireMessage message, byte[] bytes) {
        // While little matches, trying the older shapes too would cost more than it saves.
        int tries = credit > 0 ? candidates.size() : Math.min(candidates.size(), 1);
        for (int i = 0; i < tries; i++) {
            Shape<T> shape = candidates.get(i);
            Scan<T> scan = shape == tried ? null : match(shape, message, bytes);
            if (scan != null) {
                credit = Math.min(credit + 1, MOST_CREDIT);
                streak = shape == last;
                last = shape;
                return scan;
            }
        }
        return null;
    }

    /** Null if the message has another shape. Its bytes are then as they were. */
    private @Nullable Scan<T> match(Shape<T> shape, WireMessage message, byte[] bytes) {
        Scan<T> scan = new Scan<>(grammar, bytes, message.length());
        if (shape.match(scan)) {
            return scan;
        }
        if (scan.isRewritten) {
            MessageBuffer.restore(message, bytes);
        }
        return null;
    }

    private Scan<T> walk(WireMessage message, byte[] bytes) throws IOException {
        Scan<T> scan = new Scan<>(grammar, bytes, message.length());
        int origin = Jackson.afterByteOrderMark(message) - message.offset();
        JacksonWalk walk;
        try (JsonParser parser = parsers.open(bytes, origin, scan.length - origin, scan.length)) {
            walk = new JacksonWalk(grammar, scan, parser, origin, maxColumns);
            walk.readMessage(grammar);
        }
        scan.table = tables.apply(walk.definition);
        // A message without rows is DDL or the like: too rare to be worth a place among its table's shapes.
        boolean lacksRows = grammar.rowSlots > 0 && walk.definition.columns.isEmpty();
        if (usesShapes && !lacksRows && mayLearn()) {
            learn(message, walk, scan);
        }
        scan.unescapeRows();
        return scan;
    }

    private void learn(WireMessage message, JacksonWalk walk, Scan<T> scan) {
        Variation.Sample sample = new Variation.Sample(walk, scan.bytes);
        long name = shapes.findName(message);
        Stream.of(shapes.ofTable(message, name), shapes.ofShards(message, name))
                .flatMap(List::stream)
                .forEach(earlier -> variation.compare(earlier.sample(), sample));
        Shape<T> shape = new Shape<>(walk, scan, sample, variation, runs, containers);
        if (match(shape, message, scan.bytes) != null) {
            MessageBuffer.restore(message, scan.bytes);
            shapes.add(message, shape);
        }
        // Its runs are kept either way.
        budget.charge(shape.weight() + 2L * ShapeIndex.NAME_BYTES);
    }

    private boolean mayLearn() {
        if (credit == 0) {
            return ++misses % MISSES_PER_FREE_CREDIT == 0;
        }
        credit--;
        return true;
    }

    /** Forgets every shape. */
    public void clear() {
        shapes.clear();
        runs.clear();
        last = null;
    }
}
