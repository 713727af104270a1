package io.changewire.internal.stored;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.cell.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Many events in the stored form, with each schema once, for an engine's shuffle. Unlike a single stored event, a row
 * keeps all that its schema tells, such as its format. The bytes have no version, so they must not outlive the job.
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
                out.text(change.schema().format());
                out.texts(List.copyOf(CellSchema.of(change.schema()).nullByDefault()));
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
                schemas.add(completed(StoredSchemas.read(in.bytes()), in.text(), in.texts()));
            }
            RowSchema schema = number == NO_SCHEMA ? null : schemas.get(number);
            entries.add(new Entry(in.number(), in.integer(), schema, bytes, Cells.offset(in.span())));
        }
        return entries;
    }

    private static RowSchema completed(RowSchema stored, String format, List<String> nullByDefault) {
        RowSchema.Builder schema = RowSchema.builder(stored.table())
                .key(stored.keyColumns())
                .wholeRows(stored.hasWholeRows())
                .format(format);
        stored.columns().forEach(schema::column);
        CellReader[] readers = new CellReader[stored.size()];
        Arrays.setAll(readers, CellSchema.of(stored)::reader);
        return new CellSchema(schema, readers, Set.copyOf(nullByDefault));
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
