package io.changewire.spark;

import io.changewire.Option;
import io.changewire.Options;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import java.io.Serial;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code from_cdc}: a row for each change, with images of the declared columns. */
final class FromCdc extends MessageFunction {
    @Serial
    private static final long serialVersionUID = 1;

    static final List<Option<?>> OPTIONS = Stream.concat(
                    Stream.of(
                            ChangeRows.MODE,
                            BadMessages.ON_ERROR,
                            DeclaredColumns.MISSING_COLUMNS,
                            ChangeRows.IGNORE_MISSING_BEFORE),
                    ChangelogGuard.ENGINE_OPTIONS.stream())
            .toList();

    /** As written, with the lengths and NOT NULLs that are checked here and are no part of the result's type. */
    private final StructType declared;

    private FromCdc(CallOptions options, StructType declared, StructType rowType) {
        super(options, rowType);
        this.declared = declared;
    }

    static FromCdc of(String format, String columns, Map<String, String> given) {
        CallOptions options = CallOptions.of(format, given, OPTIONS);
        StructType declared = StructType.fromDDL(columns);
        DataType image = SparkTypes.resultOf(declared);
        StructType rowType = new StructType()
                .add("op", DataTypes.StringType, false)
                .add("database", DataTypes.StringType)
                .add("table", DataTypes.StringType)
                .add("before", image)
                .add("after", image)
                .add("source", SourceColumn.TYPE);
        FromCdc function = new FromCdc(
                options,
                declared,
                BadMessages.areRouted(options.all()) ? rowType.add("error", BadMessages.ERROR) : rowType);
        // So that a type which cannot be read fails on the driver.
        function.newConverter();
        // Where no option says which table to read, the tasks must agree on it.
        if (!options.all().containsKey(Options.INCLUDE_TABLES.key())) {
            FirstTables.open(function.id);
        }
        return function;
    }

    @Override
    EventConverter newConverter() {
        ChangelogGuard guard = new ChangelogGuard(options.all(), table -> FirstTables.claim(id, table));
        return new ChangeRows(guard, options.all(), declared, rowType().length());
    }

    @Override
    boolean isRepeatedBySpark() {
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FromCdc that && super.equals(that) && declared.equals(that.declared);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }

    @Override
    public String toString() {
        return "from_cdc(" + options + ")";
    }
}
