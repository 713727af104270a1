package io.changewire.spark;

import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.RowChange;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import java.io.Serial;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code from_cdc}: a row for each change, with images of the declared columns. */
final class FromCdc extends MessageFunction {
    @Serial
    private static final long serialVersionUID = 1;

    static final List<Option<?>> OPTIONS = Stream.concat(
                    Stream.of(BadMessages.ON_ERROR, DeclaredColumns.MISSING_COLUMNS, JobGuard.IGNORE_MISSING_BEFORE),
                    ChangelogGuard.OPTIONS.stream())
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
        if (JobGuard.needsFirstTable(options.all())) {
            FirstTables.open(function.id);
        }
        return function;
    }

    @Override
    EventConverter newConverter() {
        JobGuard guard = new JobGuard(id, options.all());
        StructReader images = new StructReader(
                declared,
                new ValueReaders(
                        DeclaredColumns.MISSING_COLUMNS.valueIn(options.all()).orElseThrow()));
        SourceColumn sources = new SourceColumn();
        Texts.Repeated databases = new Texts.Repeated();
        Texts.Repeated tables = new Texts.Repeated();
        int width = rowType().length();
        return event -> {
            guard.check(event);
            if (!(event instanceof RowChange change)) {
                return null;
            }
            GenericInternalRow image = images.read(change.row(), change.before());
            boolean deleted = change.operation() == Operation.DELETE;
            Object[] row = new Object[width];
            row[0] = Texts.of(change.operation());
            row[1] = databases.orNull(change.table().database());
            row[2] = tables.orNull(change.table().name());
            row[3] = deleted ? image : images.readBefore(change, image);
            row[4] = deleted ? null : image;
            row[5] = sources.of(change, change.table());
            return new GenericInternalRow(row);
        };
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
