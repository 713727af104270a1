package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some of a table's columns: what they are in the target, and their values in a row as parameters. */
final class RowEncoder {
    private final Dialect dialect;
    private final TargetTable table;
    private final int[] indexes;
    private final List<ColumnType> types = new ArrayList<>();
    private final List<TargetColumn> columns = new ArrayList<>();

    RowEncoder(Dialect dialect, TargetTable table, TableStructure structure, BitSet chosen) {
        this.dialect = dialect;
        this.table = table;
        indexes = chosen.stream().toArray();
        for (int index : indexes) {
            types.add(structure.columns().get(index).type());
            columns.add(
                    requireNonNull(table.column(structure.columns().get(index).name())));
        }
    }

    List<TargetColumn> columns() {
        return columns;
    }

    @Nullable
    Object[] encode(RowImage row) {
        @Nullable Object[] parameters = new Object[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            Object value = row.get(indexes[i]);
            if (value != null) {
                parameters[i] = parameter(dialect, table, columns.get(i), value, types.get(i));
            }
        }
        return parameters;
    }

    /** The message is good, so a value that does not fit is no {@link DecodeException}, which a caller may skip. */
    static Object parameter(Dialect dialect, TargetTable table, TargetColumn column, Object value, ColumnType type) {
        try {
            return dialect.parameter(value, type, column.type());
        } catch (DecodeException e) {
            List<String> cures = new ArrayList<>(e.advice());
            cures.add(
                    "change the column's type in the target, for example to text, or leave it out with exclude-columns");
            throw new JdbcSinkException("Cannot write the target's " + table.name() + "." + column.name() + ", of type "
                    + column.declared() + ": " + e.reason() + "; " + String.join("; or ", cures));
        }
    }
}
