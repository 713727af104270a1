package io.changewire.spark;

import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Temporals;
import io.changewire.sql.DeclaredColumns;
import io.changewire.sql.DeclaredType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;

/** Makes, for one task, the readers that turn values into Spark's internal form of their declared types. */
final class ValueReaders {
    static final int MICROS_DIGITS = 6;
    static final int NANOS_DIGITS = 9;
    // Spark 4.1 added TIME. Its class is not in the versions that this is compiled against.
    private static final Pattern TIME_OF_DAY = Pattern.compile("time\\((\\d)\\)");
    // By DayTimeIntervalType's number for a field: DAY, HOUR, MINUTE, SECOND.
    private static final long[] MICROS_PER_FIELD = {Temporals.MICROS_PER_DAY, 3_600_000_000L, 60_000_000L, 1};

    private final DeclaredColumns.Missing missing;
    private final int timeDigits;
    private final Texts texts = new Texts();

    /** Readers that cut a timestamp to this many digits of a second, and refuse it if more than six are left. */
    ValueReaders(DeclaredColumns.Missing missing, int timeDigits) {
        this.timeDigits = timeDigits;
        this.missing = missing;
    }

    DeclaredColumns.Missing missing() {
        return missing;
    }

    /** The reader of a type; an {@link IllegalArgumentException} if no value can be read as it. */
    ValueReader of(DataType type) {
        DeclaredType as = new DeclaredType(SparkTypes.name(type), SparkTypes::holding);
        if (type instanceof CharType fixed) {
            return text(as, fixed.length());
        }
        if (type instanceof VarcharType varying) {
            return text(as, varying.length());
        }
        if (type instanceof StringType) {
            return (row, column) -> requireNonNull(texts.read(row, column));
        }
        if (type instanceof DecimalType decimal) {
            return decimal(as, decimal.precision(), decimal.scale());
        }
        if (type instanceof DayTimeIntervalType interval) {
            return interval(as, MICROS_PER_FIELD[interval.endField()]);
        }
        if (type instanceof StructType struct) {
            StructReader fields = new StructReader(struct, this);
            return (row, column) -> fields.read(as.toRow(row, column), null);
        }
        if (type instanceof ArrayType array) {
            return CollectionReaders.array(as, array, this);
        }
        if (type instanceof MapType map) {
            return CollectionReaders.map(as, map, this);
        }
        return simple(as, type);
    }

    private ValueReader simple(DeclaredType as, DataType type) {
        return switch (type.typeName()) {
            case "boolean" -> as::toBoolean;
            case "byte" -> as::toByte;
            case "short" -> as::toShort;
            case "integer" -> as::toInt;
            case "long" -> as::toLong;
            case "float" -> as::toFloat;
            case "double" -> as::toDouble;
            case "binary" -> as::toBytes;
            case "date" ->
                inRange(
                        as,
                        (row, column) -> Math.toIntExact(as.toDate(row, column).toEpochDay()));
            case "timestamp" ->
                inRange(as, (row, column) -> {
                    Instant time = as.toInstant(row, column, timeDigits);
                    return micros(time.getEpochSecond(), wholeMicros(time.getNano(), row, column));
                });
            case "timestamp_ntz" ->
                inRange(as, (row, column) -> {
                    long micros = CellRow.of(row).tryLocalMicros(column);
                    if (micros != CellReader.NO_LONG) {
                        return micros;
                    }
                    LocalDateTime time = as.toDateTime(row, column, timeDigits);
                    return micros(
                            time.toEpochSecond(ZoneOffset.UTC),
                            wholeMicros(time.get(ChronoField.NANO_OF_SECOND), row, column));
                });
            default -> timeOfDay(as, type);
        };
    }

    private static ValueReader timeOfDay(DeclaredType as, DataType type) {
        Matcher time = TIME_OF_DAY.matcher(type.typeName());
        if (!time.matches()) {
            throw new IllegalArgumentException(
                    "from_cdc cannot read a column as " + type.sql() + "; declare it as STRING, and convert that");
        }
        int precision = Integer.parseInt(time.group(1));
        return (row, column) -> as.toTimeOfDay(row, column, precision).toNanos();
    }

    private ValueReader text(DeclaredType as, int length) {
        return (row, column) -> {
            UTF8String text = requireNonNull(texts.read(row, column));
            if (text.numChars() > length) {
                throw as.unfit(row, column, "the value is too long");
            }
            return text;
        };
    }

    private static ValueReader decimal(DeclaredType as, int precision, int scale) {
        if (precision > Decimal.MAX_LONG_DIGITS()) {
            return (row, column) -> Decimal.apply(as.toDecimal(row, column, precision, scale), precision, scale);
        }
        // Spark keeps these in a long, and would convert any other form on each use.
        return (row, column) -> Decimal.createUnsafe(as.toUnscaled(row, column, precision, scale), precision, scale);
    }

    private static ValueReader interval(DeclaredType as, long microsPerUnit) {
        return inRange(as, (row, column) -> {
            Duration span = as.toDuration(row, column, MICROS_DIGITS);
            long micros = micros(span.toSeconds(), span.toNanosPart());
            if (micros / 1_000_000 * 1_000_000 % microsPerUnit != 0) {
                throw as.unfit(row, column, "the value has a smaller unit");
            }
            return micros - micros % microsPerUnit;
        });
    }

    private static int wholeMicros(int nanos, RowImage row, int column) {
        if (nanos % 1000 != 0) {
            throw CellRow.of(row)
                    .locate(
                            new DecodeException("Spark's timestamp cannot hold nanoseconds")
                                    .advise(
                                            "have the producer tell the column's scale, or leave it out with exclude-columns"),
                            column);
        }
        return nanos;
    }

    private static long micros(long seconds, int nanos) {
        return Math.addExact(Math.multiplyExact(seconds, 1_000_000), nanos / 1000);
    }

    private static ValueReader inRange(DeclaredType as, ValueReader reader) {
        return (row, column) -> {
            try {
                return reader.read(row, column);
            } catch (ArithmeticException e) {
                throw as.unfit(row, column, "the value is out of range");
            }
        };
    }

    /** Reads a column that is present and not NULL. */
    interface ValueReader {
        Object read(RowImage row, int column);
    }
}
