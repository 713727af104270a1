package io.changewire.flink.row;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.internal.hiding.ColumnName;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/** The types of the columns in a table that a sink makes itself, where the user declares none. */
public final class StoredColumns {
    public static final Option<List<ColumnName>> TEXT_COLUMNS =
            ColumnName.option("text-columns", "Columns to store as text, such as a date column that holds zero dates.");

    private final List<ColumnName> textColumns;

    /** The types under these options, of which it ignores those that it does not know. */
    public StoredColumns(Map<String, String> options) {
        textColumns = TEXT_COLUMNS.valueIn(options).orElse(List.of());
    }

    public LogicalType typeOf(TableId table, String column, ColumnType type) {
        return textColumns.stream().anyMatch(name -> name.matches(table, column))
                ? VarCharType.STRING_TYPE
                : FlinkTypes.holding(type);
    }

    /** Adds the cure to the error for a value that its column's type cannot hold. */
    public static DecodeException withCure(DecodeException unfit) {
        return unfit.advise("to make it a STRING, name it in text-columns and load the table again");
    }
}
