package io.changewire.jdbc;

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
            columns.add(table.existing(structure.columns().get(index).name()));
        }
    }

    List<TargetColumn> columns() {
        return columns;
    }

    @Nullable
    Object[] encode(RowImage row) {
        @Nullable Object[] parameters = new Object[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            parameters[i] = parameter(dialect, table, columns.get(i), row.get(indexes[i]), types.get(i));
        }
        if (!dialect.takesRow(parameters)) {
            throw new JdbcSinkException(
                    "Cannot write the target's " + table.name() + ": a row is larger than the"
                            + " server's max_allowed_packet; raise that setting, or leave the large columns out with exclude-columns");
        }
        return parameters;
    }

    /** The message is good, so a value that does not fit is no {@link DecodeException}, which a caller may skip. */
    static @Nullable Object parameter(
            Dialect dialect, TargetTable table, TargetColumn column, @Nullable Object value, ColumnType type) {
        try {
            return value == null ? null : dialect.parameter(value, type, column.type());
        } catch (DecodeException e) {
            List<String> cures = new ArrayList<>(
                    type.kind() == ColumnType.Kind.ANY
                            ? List.of("the messages tell no type, so give it in the option column-types")
                            : e.advice());
            cures.add(
                    "change the column's type in the target, to text or a binary type, or leave it out with exclude-columns");
            throw new JdbcSinkException("Cannot write the target's " + table.name() + "." + column.name() + ", of type "
                    + column.declared() + ": " + e.reason() + "; " + String.join("; or ", cures));
        }
    }
}
