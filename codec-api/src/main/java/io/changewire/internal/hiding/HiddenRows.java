package io.changewire.internal.hiding;

import static java.util.Objects.requireNonNull;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellBuffer;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.cell.RowDiff;
import io.changewire.internal.table.TableFacts;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hides the columns of one schema's rows. A row hands its whole array to {@link RowImage#readUtf8}, so hashes are made
 * at once, and the other values are copied to an array without the hidden ones. For one thread.
 */
final class HiddenRows {
    /** The cell of a bad value. It fails when it is read, as the value would have, so it costs only its own row. */
    private static final long UNREADABLE = Cells.number(0);

    private static final CellReader HASHES = new CellReader() {
        @Override
        public Object read(byte[] bytes, long cell) {
            if (cell == UNREADABLE) {
                throw new DecodeException("the value contradicts its column's type, so it has no hash")
                        .advise("decode the message without hash-columns to see why");
            }
            return Utf8.ascii(bytes, Cells.offset(cell), Cells.length(cell));
        }

        @Override
        public boolean isVerbatim(byte[] bytes, long cell) {
            return cell != UNREADABLE;
        }
    };

    private final @Nullable ValueHasher hasher;
    private final CellBuffer buffer;
    /** Each remaining column's index in the whole schema. */
    private final int[] indexes;

    private final CellSchema schema;
    private final boolean hidesNothing;
    /** For changes of the key that were whole, if only the key remains: such rows would look like minimal images. */
    private final @Nullable CellSchema knownWhole;

    private boolean sawInsert;

    HiddenRows(
            RowSchema whole, HiddenColumns hidden, TableFacts facts, @Nullable ValueHasher hasher, CellBuffer buffer) {
        this.hasher = hasher;
        this.buffer = buffer;
        indexes = IntStream.range(0, whole.size())
                .filter(index ->
                        !hidden.excludes(whole.table(), whole.column(index).name()))
                .toArray();
        RowSchema.Builder rest = RowSchema.builder(whole.table())
                .key(remainingKey(whole, hidden, facts))
                .wholeRows(whole.hasWholeRows())
                .format(whole.format());
        CellReader[] readers = new CellReader[indexes.length];
        boolean hashesAny = false;
        for (int kept = 0; kept < indexes.length; kept++) {
            Column column = whole.column(indexes[kept]);
            boolean hashes = hidden.hashes(whole.table(), column.name());
            // Only the gaps that the database left stay gaps. The last column also shows those that came after it.
            int last = kept == indexes.length - 1 ? whole.size() - 1 : indexes[kept];
            int position = kept + whole.column(last).position() - last;
            rest.column(new Column(column.name(), hashes ? hashType(column.type()) : column.type(), position));
            readers[kept] = hashes ? HASHES : CellSchema.of(whole).reader(indexes[kept]);
            hashesAny |= hashes;
        }
        schema = new CellSchema(rest, readers, CellSchema.of(whole).nullByDefault());
        List<String> key = schema.keyColumns();
        hidesNothing = !hashesAny && indexes.length == whole.size() && key.equals(whole.keyColumns());
        knownWhole =
                schema.columns().stream().map(Column::name).allMatch(key::contains) ? schema.with(key, true) : null;
    }

    private static ColumnType hashType(ColumnType hashed) {
        ColumnType.Builder type =
                ColumnType.builder(ColumnType.Kind.TEXT).declared("char(64)").length(64);
        hashed.nullable().ifPresent(type::nullable);
        return type.build();
    }

    /** What is left of a key would merge different rows, so it goes whole. Then {@code table-keys} can give another. */
    private static List<String> remainingKey(RowSchema whole, HiddenColumns hidden, TableFacts facts) {
        for (RowSchema keyed : List.of(whole, facts.addTo(CellSchema.of(whole).with(List.of(), false)))) {
            if (keyed.keyColumns().stream().noneMatch(column -> hidden.excludes(whole.table(), column))) {
                return keyed.keyColumns();
            }
        }
        return List.of();
    }

    /** True only on the first call. */
    boolean isFirstInsert() {
        boolean first = !sawInsert;
        sawInsert = true;
        return first;
    }

    /** A builder of the change without its hidden values. */
    RowChange.Builder hide(RowChange change) {
        if (hidesNothing) {
            return change.toBuilder();
        }
        buffer.clear();
        Image before = copy(change.before(), null);
        Image after = copy(change.after(), before);
        byte[] bytes = buffer.take();
        CellSchema target = knownWhole != null && splits(change) ? knownWhole : schema;
        return change.toBuilder()
                .before(before == null ? null : new CellRow(target, bytes, before.cells, before.objects))
                .after(after == null ? null : new CellRow(target, bytes, after.cells, after.objects));
    }

    private static boolean splits(RowChange change) {
        try {
            return change.splitKeyChange().size() > 1;
        } catch (NoSuchElementException | DecodeException e) {
            return false;
        }
    }

    @SuppressWarnings("ReferenceEquality") // The reader marks the hashed columns.
    private @Nullable Image copy(@Nullable RowImage original, @Nullable Image earlier) {
        if (original == null) {
            return null;
        }
        Image image = new Image(CellRow.of(original), indexes.length);
        for (int kept = 0; kept < indexes.length; kept++) {
            int column = indexes[kept];
            if (earlier != null && RowDiff.repeats(earlier.original, original, column)) {
                image.cells[kept] = earlier.cells[kept];
            } else if (schema.reader(kept) == HASHES) {
                image.cells[kept] = hash(image.original, column);
            } else {
                image.cells[kept] = image.original.copyCell(column, buffer);
                if (image.cells[kept] == Cells.OBJECT) {
                    image.setObject(kept, requireNonNull(image.original.detached(column)));
                }
            }
        }
        return image;
    }

    private long hash(CellRow row, int column) {
        if (!row.isPresent(column)) {
            return Cells.ABSENT;
        }
        try {
            return row.isNull(column) ? Cells.NULL : requireNonNull(hasher).hash(row, column, buffer);
        } catch (DecodeException e) {
            return UNREADABLE;
        }
    }

    private static final class Image {
        final CellRow original;
        final long[] cells;
        Object @Nullable [] objects;

        Image(CellRow original, int size) {
            this.original = original;
            cells = new long[size];
        }

        void setObject(int column, Object value) {
            objects = objects == null ? new Object[cells.length] : objects;
            objects[column] = value;
        }
    }
}
