package io.changewire.internal.stored;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.internal.cell.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Many events in the stored form, with each schema once, for an engine's shuffle.
 * The bytes have no version, so they must not outlive the job.
 */
public final class StoredBatch {
    private static final int NO_SCHEMA = -1;
    private static final int FIRST_BYTES = 1 << 10;

    private final StoredOutput out = new StoredOutput(FIRST_BYTES);
    private final IdentityHashMap<RowSchema, Known> schemas = new IdentityHashMap<>();
    private final StoredFormWriter writer = new StoredFormWriter(FIRST_BYTES);

    /** Adds the event at this index of the message at this offset. If a value is bad, it throws and adds nothing. */
    public void add(long offset, int index, ChangeEvent event) {
        StoredOutput values;
        if (event instanceof RowChange change) {
            Known known = schemas.get(change.schema());
            StoredSchemas.Written schema = known == null ? StoredSchemas.of(change.schema()) : known.written;
            values = writer.again(change, schema);
            out.number(known == null ? schemas.size() : known.number);
            if (known == null) {
                out.bytes(schema.form);
                schemas.put(change.schema(), new Known(schemas.size(), schema));
            }
        } else {
            values = StoredFormWriter.withoutRows(event);
            out.number(NO_SCHEMA);
        }
        out.number(offset);
        out.number(index);
        out.accept(values.array(), 0, values.size());
    }

    /** The number of bytes so far. */
    public int size() {
        return out.size();
    }

    public byte[] toBytes() {
        return Arrays.copyOf(out.array(), out.size());
    }

    /** The entries of {@link #toBytes}. They and their events keep the array. */
    public static List<Entry> read(byte[] bytes) {
        List<RowSchema> schemas = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        StoredInput in = new StoredInput(bytes, 0);
        while (in.position() < bytes.length) {
            int number = in.integer();
            if (number == schemas.size()) {
                schemas.add(StoredSchemas.read(in.bytes()));
            }
            RowSchema schema = number == NO_SCHEMA ? null : schemas.get(number);
            entries.add(new Entry(in.number(), in.integer(), schema, bytes, Cells.offset(in.span())));
        }
        return entries;
    }

    private record Known(int number, StoredSchemas.Written written) {}

    /** An event's place. The event is built only when asked for, so that many entries take little memory to sort. */
    public static final class Entry implements Comparable<Entry> {
        private final long offset;
        private final int index;
        private final @Nullable RowSchema schema;
        private final byte[] bytes;
        private final int start;

        private Entry(long offset, int index, @Nullable RowSchema schema, byte[] bytes, int start) {
            this.offset = offset;
            this.index = index;
            this.schema = schema;
            this.bytes = bytes;
            this.start = start;
        }

        public ChangeEvent event() {
            return new StoredFormReader(bytes, start).eventUnder(() -> requireNonNull(schema));
        }

        /** The order of arrival. */
        @Override
        public int compareTo(Entry other) {
            return offset != other.offset ? Long.compare(offset, other.offset) : Integer.compare(index, other.index);
        }
    }
}
