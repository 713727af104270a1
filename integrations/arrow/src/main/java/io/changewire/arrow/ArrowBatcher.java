package io.changewire.arrow;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.WireMessage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages into Arrow record batches, one table to a batch. A batch has a row for each change: the operation,
 * its place in the order, and the values of {@link RowChange#row()} under their own types.
 *
 * <p>A table's batches reach the consumer in order, on the thread that calls {@code add}, {@link #flush()} or {@link
 * #close()}. A batcher is for one thread at a time.
 */
public final class ArrowBatcher implements AutoCloseable {
    private static final int UNKNOWN = -1;

    private final ChangeDecoder decoder;
    private final Predicate<ChangeEvent> endsBatches;
    private final Layout layout;
    private final PendingBatches pending;
    private long sequence;
    private boolean closed;

    private ArrowBatcher(Builder builder) {
        decoder = builder.decoder;
        endsBatches = builder.wantedEvents;
        layout = new Layout(Set.copyOf(builder.parts), builder.beforeImages, builder.asText, builder.interleaves);
        pending = new PendingBatches(
                layout, builder.maxRows, builder.maxBytes, builder.allocator, builder.batches, builder.otherEvents);
    }

    /** A batcher with the defaults of {@link Builder}. */
    public static ArrowBatcher of(ChangeDecoder decoder, BufferAllocator allocator, Consumer<TableBatch> batches) {
        return builder(decoder, allocator, batches).build();
    }

    public static Builder builder(ChangeDecoder decoder, BufferAllocator allocator, Consumer<TableBatch> batches) {
        return new Builder(decoder, allocator, batches);
    }

    /** As {@link #add(WireMessage)}, for a value with no key, topic or headers. */
    public List<ChangeEvent> add(byte @Nullable [] value) {
        return add(WireMessage.of(value));
    }

    /**
     * Adds a message's rows, and delivers the batches that are then complete.
     *
     * @return the message's other events. If one is DDL, a TRUNCATE or a statement without its rows, every row before
     *     it has been delivered.
     * @throws DecodeException if the message is bad, or has a value that its Arrow type cannot hold. Nothing of the
     *     message is then added, and the batcher stays usable.
     */
    public List<ChangeEvent> add(WireMessage message) {
        return add(message, UNKNOWN, UNKNOWN);
    }

    /** As {@link #add(WireMessage)}, with the values for the columns of {@link Builder#offsets()}. */
    public List<ChangeEvent> add(WireMessage message, int partition, long offset) {
        return addEvents(decoder.decode(message), partition, offset);
    }

    /** As {@link #add(WireMessage)}, for events that are already decoded. */
    public List<ChangeEvent> addEvents(List<? extends ChangeEvent> events) {
        return addEvents(events, UNKNOWN, UNKNOWN);
    }

    /** As {@link #add(WireMessage, int, long)}, for a message's events that are already decoded. */
    public List<ChangeEvent> addEvents(List<? extends ChangeEvent> events, int partition, long offset) {
        if (closed) {
            throw new IllegalStateException("The batcher is closed");
        }
        List<ChangeEvent> others = List.of();
        pending.begin(partition, offset);
        boolean isWhole = false;
        try {
            for (int i = 0; i < events.size(); i++) {
                ChangeEvent event = events.get(i);
                if (event instanceof RowChange change) {
                    pending.add(change, sequence + i);
                    continue;
                }
                others = others.isEmpty() ? new ArrayList<>() : others;
                others.add(event);
                if (endsBatches.test(event)) {
                    pending.addBarrier(event, sequence + i);
                }
            }
            pending.commit();
            isWhole = true;
        } finally {
            if (!isWhole) {
                pending.rollBack();
            }
        }
        sequence += events.size();
        pending.deliverComplete();
        return others;
    }

    /** Gives the next event this number in {@code _seq}, from which the later ones count on. */
    public void continueAt(long nextSequence) {
        sequence = nextSequence;
    }

    /** The Arrow schema of the batches that have rows of this schema, for a file or a table that may get no rows. */
    public Schema arrowSchema(RowSchema rows) {
        return new TableBuffer(rows, layout, new Heap()).arrowSchema;
    }

    /** Delivers every row that has been added. Call it before you commit a queue's offsets. */
    public void flush() {
        pending.deliverAll();
    }

    /** Flushes. The batcher holds none of the allocator's memory afterwards, and does not close the allocator. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            flush();
        }
    }

    /** Whether a table's rows before the event and after it cannot be taken as one run of changes. */
    private static boolean altersTables(ChangeEvent event) {
        return event.kind() == ChangeEvent.Kind.SCHEMA_CHANGE
                || event.kind() == ChangeEvent.Kind.TRUNCATE
                || (event instanceof Statement statement && statement.rowsMissing());
    }

    /** Builds an {@link ArrowBatcher}. */
    public static final class Builder {
        private final ChangeDecoder decoder;
        private final BufferAllocator allocator;
        private final Consumer<TableBatch> batches;
        private final Set<Layout.Part> parts = EnumSet.of(Layout.Part.CHANGE);
        private ObjLongConsumer<ChangeEvent> otherEvents = (event, sequence) -> {};
        private Predicate<ChangeEvent> wantedEvents = ArrowBatcher::altersTables;
        private Predicate<RowSchema> beforeImages = schema -> false;
        private BiPredicate<TableId, Column> asText = (table, column) -> false;
        private boolean interleaves;
        private int maxRows = 8192;
        private long maxBytes = 64L << 20;

        private Builder(ChangeDecoder decoder, BufferAllocator allocator, Consumer<TableBatch> batches) {
            this.decoder = requireNonNull(decoder, "decoder");
            this.allocator = requireNonNull(allocator, "allocator");
            this.batches = requireNonNull(batches, "batches");
        }

        /**
         * Hands over DDL, TRUNCATEs and statements without their rows, each with its number in the order of {@code
         * _seq}. An event comes after the batches of all earlier rows, and before those of all later ones.
         */
        public Builder otherEvents(ObjLongConsumer<ChangeEvent> consumer) {
            otherEvents = requireNonNull(consumer, "consumer");
            return this;
        }

        /**
         * As {@link #otherEvents(ObjLongConsumer)}, and also hands over every event of these kinds. Each ends the
         * batches before it, so transaction marks make batches as small as the transactions.
         */
        public Builder otherEvents(Set<ChangeEvent.Kind> kinds, ObjLongConsumer<ChangeEvent> consumer) {
            Set<ChangeEvent.Kind> wanted = Set.copyOf(kinds);
            wantedEvents = event -> altersTables(event) || wanted.contains(event.kind());
            return otherEvents(consumer);
        }

        /** Adds the columns {@code _before} and {@code _before_absent}, which hold an update's old row. */
        public Builder beforeImages() {
            return beforeImages(schema -> true);
        }

        /** As {@link #beforeImages()}, only for the matching schemas, such as those without a key. */
        public Builder beforeImages(Predicate<RowSchema> schemas) {
            beforeImages = requireNonNull(schemas, "schemas");
            return this;
        }

        /** Adds columns for the times, the log position, the server, the GTID and the mark of a snapshot. */
        public Builder sourceFacts() {
            parts.add(Layout.Part.SOURCE);
            return this;
        }

        /** Adds the columns {@code _partition} and {@code _offset}. They are NULL where {@code add} is given none. */
        public Builder offsets() {
            parts.add(Layout.Part.OFFSETS);
            return this;
        }

        /**
         * Leaves out {@code _op}, {@code _seq}, {@code _absent} and {@code _old_key}, for rows that are a table's state
         * and not its changes. An absent column is then an error.
         */
        public Builder tableColumnsOnly() {
            parts.remove(Layout.Part.CHANGE);
            return this;
        }

        /** Holds the matching columns as their text, which fits any value, such as a zero date or a DECIMAL's NaN. */
        public Builder asText(BiPredicate<TableId, Column> columns) {
            asText = requireNonNull(columns, "columns");
            return this;
        }

        /**
         * Keeps a batch open for each set of a table's columns. Minimal row images change that set with almost every row,
         * and would give tiny batches. Only {@code _seq} then orders rows whose columns differ.
         */
        public Builder interleaveSchemas() {
            interleaves = true;
            return this;
        }

        /** Ends a batch after the message that brings it to this many rows. The default is 8,192. */
        public Builder maxRows(int rows) {
            maxRows = (int) positive("maxRows", rows);
            return this;
        }

        /** Flushes after the message that brings all tables' waiting rows to this much heap. The default is 64 MB. */
        public Builder maxBytes(long bytes) {
            maxBytes = positive("maxBytes", bytes);
            return this;
        }

        private static long positive(String name, long limit) {
            if (limit < 1) {
                throw new IllegalArgumentException(name + " must be at least 1, not " + limit);
            }
            return limit;
        }

        public ArrowBatcher build() {
            return new ArrowBatcher(this);
        }
    }
}
