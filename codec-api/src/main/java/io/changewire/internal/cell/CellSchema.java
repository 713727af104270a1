package io.changewire.internal.cell;

import io.changewire.Column;
import io.changewire.RowSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one kind of {@link RowSchema}, which also has a reader for the cells of each column. */
public final class CellSchema extends RowSchema {
    final CellReader[] readers;
    final boolean hidesNulls;
    private final Set<String> nullByDefault;

    // A job takes the same columns out of every row. Its fields are final, so a race only computes it twice.
    private @Nullable Remainder lastRemainder;

    /** The builder's schema, with a reader for each of its columns. The array is not copied. */
    public CellSchema(RowSchema.Builder builder, CellReader[] readers) {
        this(builder, readers, Set.of());
    }

    /** A schema that also knows its {@link #nullByDefault()}. */
    public CellSchema(RowSchema.Builder builder, CellReader[] readers, Set<String> nullByDefault) {
        super(builder);
        this.nullByDefault = nullByDefault;
        if (readers.length != size()) {
            throw new IllegalArgumentException(readers.length + " readers for " + size() + " columns");
        }
        this.readers = readers;
        boolean anyHides = false;
        for (CellReader reader : readers) {
            anyHides |= reader.hidesNulls();
        }
        hidesNulls = anyHides;
    }

    public static CellSchema of(RowSchema schema) {
        return (CellSchema) schema;
    }

    public CellReader reader(int column) {
        return readers[column];
    }

    /** The columns that the message's schema shows to be nullable, with no other default. It is not compared. */
    public Set<String> nullByDefault() {
        return nullByDefault;
    }

    /** This schema with another key, or other knowledge of its table. */
    public CellSchema with(List<String> key, boolean wholeRows) {
        return new CellSchema(toBuilder().key(key).wholeRows(wholeRows), readers, nullByDefault);
    }

    Remainder without(List<String> names) {
        Remainder rest = lastRemainder;
        if (rest == null || !rest.removed.equals(names)) {
            rest = new Remainder(this, names);
            lastRemainder = rest;
        }
        return rest;
    }

    /** What is left of a schema without some of its columns. */
    static final class Remainder {
        final CellSchema schema;

        /** Each column's index in the whole schema. */
        final int[] indexes;

        private final List<String> removed;

        private Remainder(CellSchema whole, List<String> removed) {
            this.removed = removed;
            indexes = IntStream.range(0, whole.size())
                    .filter(index -> !removed.contains(whole.column(index).name()))
                    .toArray();
            RowSchema.Builder rest = builder(whole.table())
                    .key(whole.keyColumns())
                    .wholeRows(whole.hasWholeRows())
                    .format(whole.format());
            for (int kept = 0; kept < indexes.length; kept++) {
                Column column = whole.column(indexes[kept]);
                // Only the gaps that the database left stay gaps.
                rest.column(new Column(column.name(), column.type(), column.position() - (indexes[kept] - kept)));
            }
            schema = indexes.length == whole.size()
                    ? whole
                    : new CellSchema(
                            rest,
                            Arrays.stream(indexes).mapToObj(whole::reader).toArray(CellReader[]::new),
                            whole.nullByDefault);
        }
    }
}
