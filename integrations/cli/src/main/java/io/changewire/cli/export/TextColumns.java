package io.changewire.cli.export;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.internal.hiding.ColumnName;
import java.util.List;
import java.util.function.BiPredicate;

/** Tells which columns are written as text. */
public final class TextColumns implements BiPredicate<TableId, Column> {
    public static final Option<List<ColumnName>> OPTION =
            ColumnName.option("text-columns", "The columns to write as text, which holds any value.");

    /** Parquet can hold more, but DuckDB rounds such a decimal to a DOUBLE, and Spark refuses its file. */
    private static final int MOST_DIGITS_IN_PARQUET = 38;

    private final List<ColumnName> named;
    private final FileType fileType;

    TextColumns(Settings settings) {
        named = OPTION.valueIn(settings.options()).orElse(List.of());
        fileType = settings.type();
    }

    @Override
    public boolean test(TableId table, Column column) {
        for (ColumnName name : named) {
            if (name.matches(table, column.name())) {
                return true;
            }
        }
        return fileType == FileType.PARQUET && isLongDecimal(column.type());
    }

    private static boolean isLongDecimal(ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL
                ? Math.max(type.precision().orElse(0), type.scale().orElse(0)) > MOST_DIGITS_IN_PARQUET
                : type.element().filter(TextColumns::isLongDecimal).isPresent();
    }
}
