package io.changewire.flink;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getLength;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.sql.DeclaredColumns.Missing;
import io.changewire.sql.DeclaredType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Converts values from their column's real type to a declared Flink type. A reader is for one thread. */
final class FieldReaders {
    private static final int MILLIS_DIGITS = 3;

    private FieldReaders() {}

    /** Reads a column that is present and not NULL, in Flink's internal form. */
    interface FieldReader {
        Object read(RowImage row, int column);
    }

    static FieldReader of(LogicalType type, Missing missing) {
        DeclaredType declared = declared(type);
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> declared::toBoolean;
            case TINYINT -> declared::toByte;
            case SMALLINT -> declared::toShort;
            case INTEGER -> declared::toInt;
            case BIGINT -> declared::toLong;
            case FLOAT -> declared::toFloat;
            case DOUBLE -> declared::toDouble;
            case DECIMAL -> decimal(declared, getPrecision(type), getScale(type));
            case CHAR, VARCHAR -> text(declared, getLength(type));
            case BINARY, VARBINARY -> binary(declared, getLength(type));
            case DATE -> (row, column) -> epochDay(declared, row, column);
            case TIME_WITHOUT_TIME_ZONE -> {
                // Flink keeps a time of day in milliseconds, whatever its precision.
                int precision = Math.min(getPrecision(type), MILLIS_DIGITS);
                yield (row, column) ->
                        (int) declared.toTimeOfDay(row, column, precision).toMillis();
            }
            case INTERVAL_DAY_TIME ->
                (row, column) -> declared.toDuration(row, column, MILLIS_DIGITS).toMillis();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> {
                int precision = getPrecision(type);
                yield (row, column) -> TimestampData.fromLocalDateTime(declared.toDateTime(row, column, precision));
            }
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
                int precision = getPrecision(type);
                yield (row, column) -> TimestampData.fromInstant(declared.toInstant(row, column, precision));
            }
            case ARRAY -> array(declared, ((ArrayType) type).getElementType(), missing);
            case MAP ->
                map(
                        declared,
                        new Part(((MapType) type).getKeyType(), missing),
                        new Part(((MapType) type).getValueType(), missing));
            case ROW -> {
                RowConverter fields = new RowConverter((RowType) type, 0, missing);
                yield (row, column) -> fields.convert(RowKind.INSERT, declared.toRow(row, column), null);
            }
            default -> throw FlinkTypes.unsupported(type);
        };
    }

    /** The error for NULL in a column of this type, which is NOT NULL. */
    static DecodeException nullRefused(RowSchema schema, String column) {
        return new DecodeException("the value is NULL")
                .in(schema.table(), column)
                .inFormat(schema.format())
                .advise("declare the column without NOT NULL, and outside the primary key");
    }

    private static DeclaredType declared(LogicalType type) {
        return new DeclaredType(type.copy(true).asSummaryString(), FlinkTypes::fitting);
    }

    private static FieldReader decimal(DeclaredType declared, int precision, int scale) {
        return (row, column) -> {
            BigDecimal value = declared.toDecimal(row, column, precision, scale);
            return DecimalData.isCompact(precision)
                    ? DecimalData.fromUnscaledLong(value.scaleByPowerOfTen(scale).longValue(), precision, scale)
                    : requireNonNull(DecimalData.fromBigDecimal(value, precision, scale));
        };
    }

    private static FieldReader text(DeclaredType declared, int maxLength) {
        TextCopier copier = new TextCopier();
        return (row, column) -> {
            row.readUtf8(column, copier);
            BinaryStringData text = copier.last();
            if (text.getSizeInBytes() > maxLength) {
                declared.checkLength(row, column, text.numChars(), maxLength);
            }
            return text;
        };
    }

    private static FieldReader binary(DeclaredType declared, int maxLength) {
        return (row, column) -> {
            byte[] bytes = declared.toBytes(row, column);
            declared.checkLength(row, column, bytes.length, maxLength);
            return bytes;
        };
    }

    private static int epochDay(DeclaredType declared, RowImage row, int column) {
        long day = declared.toDate(row, column).toEpochDay();
        if ((int) day != day) {
            throw declared.unfit(row, column, "the date is out of range");
        }
        return (int) day;
    }

    private static FieldReader array(DeclaredType declared, LogicalType elementType, Missing missing) {
        Part element = new Part(elementType, missing);
        // Flink hands this very array to a user's function that takes, say, an Integer[].
        Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(elementType);
        return (row, column) -> new GenericArrayData(declared.toElements(row, column).stream()
                .map(holder -> element.read(holder, 0))
                .toArray(size -> (Object[]) Array.newInstance(elementClass, size)));
    }

    private static FieldReader map(DeclaredType declared, Part key, Part value) {
        return (row, column) -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            declared.toEntries(row, column).forEach(entry -> entries.put(key.read(entry, 0), value.read(entry, 1)));
            return new GenericMapData(entries);
        };
    }

    /** An array's element, or a map's key or value. */
    private record Part(FieldReader reader, boolean nullable) {
        Part(LogicalType type, Missing missing) {
            this(of(type, missing), type.isNullable());
        }

        @Nullable
        Object read(RowImage holder, int column) {
            if (!holder.isNull(column)) {
                return reader.read(holder, column);
            }
            if (!nullable) {
                throw nullRefused(
                        holder.schema(), holder.schema().column(column).name());
            }
            return null;
        }
    }
}
