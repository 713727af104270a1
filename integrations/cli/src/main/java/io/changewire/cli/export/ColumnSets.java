package io.changewire.cli.export;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.EncodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's files few. Each set of columns needs a file, and minimal row images can bring any subset of a table's
 * columns. So once a table has had several sets, its rows get all the columns seen since, with the others absent.
 */
final class ColumnSets {
    private static final int MOST_SETS_AS_SENT = 16;
    private static final int MOST_SETS = 1000;

    private final FileType type;
    private final Map<TableId, Table> tables = new HashMap<>();
    private @Nullable RowSchema lastAsSent;

    ColumnSets(FileType type) {
        this.type = type;
    }

    /** A message's events, with the rows of such a table widened. */
    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    List<ChangeEvent> widen(List<ChangeEvent> events) {
        List<ChangeEvent> widened = events;
        for (int i = 0; i < events.size(); i++) {
            if (events.get(i) instanceof RowChange change && change.schema() != lastAsSent) {
                Table table = tables.computeIfAbsent(change.table(), unused -> new Table());
                if (table.keepsAsSent(change.schema())) {
                    lastAsSent = change.schema();
                } else {
                    RowSchema wide = table.holding(change.schema());
                    widened = widened == events ? new ArrayList<>(events) : widened;
                    widened.set(
                            i,
                            change.toBuilder()
                                    .before(under(wide, change.before()))
                                    .after(under(wide, change.after()))
                                    .build());
                }
            }
        }
        return widened;
    }

    private static @Nullable RowImage under(RowSchema wide, @Nullable RowImage row) {
        if (row == null) {
            return null;
        }
        long[] cells = new long[wide.size()];
        Arrays.fill(cells, Cells.ABSENT);
        Object[] values = new Object[cells.length];
        for (int column = 0; column < row.size(); column++) {
            if (row.isPresent(column)) {
                int place = wide.indexOf(row.schema().column(column).name());
                Object value = CellRow.of(row).detached(column);
                cells[place] = value == null ? Cells.NULL : Cells.OBJECT;
                if (value != null) {
                    values[place] = value;
                }
            }
        }
        return new CellRow(wide, new byte[0], cells, values);
    }

    private final class Table {
        /** The hashes of its schemas. They take little memory, and a collision only miscounts. */
        private final Set<Integer> sets = new HashSet<>(2);

        /** By key, since Canal names none in a message that lacks the key's columns. */
        private final Map<List<String>, RowSchema> widest = new HashMap<>();

        boolean keepsAsSent(RowSchema schema) {
            if (sets.size() < MOST_SETS_AS_SENT) {
                sets.add(schema.hashCode());
                return true;
            }
            return false;
        }

        RowSchema holding(RowSchema schema) {
            RowSchema wide = widest.get(schema.keyColumns());
            if (wide == null || !holds(wide, schema)) {
                wide = union(wide == null ? schema : wide, schema);
                widest.put(schema.keyColumns(), wide);
                if (sets.add(wide.hashCode()) && sets.size() > MOST_SETS) {
                    throw new EncodeException(
                            type.toString(),
                            schema.table() + " has changed its columns more than " + MOST_SETS + " times, and each"
                                    + " change needs a file; leave the table out with --exclude-tables, or use decode");
                }
            }
            return wide;
        }

        private static boolean holds(RowSchema wide, RowSchema schema) {
            for (Column column : schema.columns()) {
                int place = wide.indexOf(column.name());
                if (place < 0 || !wide.column(place).type().equals(column.type())) {
                    return false;
                }
            }
            return true;
        }

        private static RowSchema union(RowSchema earlier, RowSchema schema) {
            Map<String, ColumnType> types = new LinkedHashMap<>();
            earlier.columns().forEach(column -> types.put(column.name(), column.type()));
            schema.columns().forEach(column -> types.put(column.name(), column.type()));
            RowSchema.Builder union =
                    RowSchema.builder(schema.table()).key(schema.keyColumns()).format(schema.format());
            types.forEach(union::column);
            return union.build();
        }
    }
}
