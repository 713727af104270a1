package io.changewire;

import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.error.Messages;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A row before or after a change. Columns go by index, from 0, or by exact name.
 *
 * <p>A column is a value, NULL, or <em>absent</em>: the database did not log it. On NULL an object getter returns
 * null. Values are built each time they are read, so rows are immutable and safe to share between threads.
 *
 * <p>A typed getter converts only where nothing is lost. Every getter can throw:
 *
 * <ul>
 *   <li>{@link NoSuchElementException} for an absent column or an unknown name, and from a primitive getter for NULL;
 *   <li>{@link DecodeException} for a value that contradicts its column's type or does not fit the getter's;
 *   <li>{@link UnavailableException} for the instant of a time in a repeated hour, until {@code repeated-times} is set;
 *   <li>{@link IndexOutOfBoundsException} for an index outside the schema.
 * </ul>
 *
 * <p>Rows are equal when the same names are present with equal values, in any order.
 */
public abstract sealed class RowImage permits CellRow {
    /** For Changewire's one implementation. Make a row with {@link #builder}. */
    protected RowImage() {}

    /** Starts a row in which every column is absent. */
    public static Builder builder(RowSchema schema) {
        return new Builder(schema);
    }

    public abstract RowSchema schema();

    /** The number of columns in the schema, absent ones included. */
    public abstract int size();

    /** Whether the column was logged, be it NULL or a value. */
    public abstract boolean isPresent(int column);

    /** Whether the column was logged. False for an unknown name. */
    public final boolean isPresent(String column) {
        int index = schema().indexOf(column);
        return index >= 0 && isPresent(index);
    }

    public abstract boolean isNull(int column);

    public final boolean isNull(String column) {
        return isNull(schema().require(column));
    }

    /** The value, of the class that the column's {@link ColumnType.Kind} names. */
    public abstract @Nullable Object get(int column);

    public final @Nullable Object get(String column) {
        return get(schema().require(column));
    }

    /**
     * Any value as the text that MySQL would print: binary as upper-case hex, floats in digits that read back
     * exactly, a SET's labels joined by commas, an instant in its column's {@link ColumnType#zone()}.
     */
    public abstract @Nullable String getString(int column);

    public final @Nullable String getString(String column) {
        return getString(schema().require(column));
    }

    /**
     * Hands {@code consumer} the UTF-8 of {@link #getString(int)}, where possible without making a string.
     *
     * @return false, without calling the consumer, if the value is NULL
     */
    public abstract <X extends Exception> boolean readUtf8(int column, Utf8Consumer<X> consumer) throws X;

    /** A boolean, or whether a number is not zero. */
    public abstract boolean getBoolean(int column);

    public final boolean getBoolean(String column) {
        return getBoolean(schema().require(column));
    }

    public abstract int getInt(int column);

    public final int getInt(String column) {
        return getInt(schema().require(column));
    }

    public abstract long getLong(int column);

    public final long getLong(String column) {
        return getLong(schema().require(column));
    }

    /** Any number, as the nearest float. */
    public abstract float getFloat(int column);

    public final float getFloat(String column) {
        return getFloat(schema().require(column));
    }

    /** Any number, as the nearest double. */
    public abstract double getDouble(int column);

    public final double getDouble(String column) {
        return getDouble(schema().require(column));
    }

    /** Any number. A DECIMAL has its declared scale. */
    public abstract @Nullable BigDecimal getDecimal(int column);

    public final @Nullable BigDecimal getDecimal(String column) {
        return getDecimal(schema().require(column));
    }

    /** A copy of a binary value, or the UTF-8 of text. */
    public abstract byte @Nullable [] getBytes(int column);

    public final byte @Nullable [] getBytes(String column) {
        return getBytes(schema().require(column));
    }

    /** A DATE. Throws for an {@link InvalidDate}. */
    public abstract @Nullable LocalDate getDate(int column);

    public final @Nullable LocalDate getDate(String column) {
        return getDate(schema().require(column));
    }

    /** A DATETIME, or a TIMESTAMP on the clocks of its {@link ColumnType#zone()}. Throws for an {@link InvalidDate}. */
    public abstract @Nullable LocalDateTime getDateTime(int column);

    public final @Nullable LocalDateTime getDateTime(String column) {
        return getDateTime(schema().require(column));
    }

    /**
     * A TIMESTAMP. Throws for an {@link InvalidDate}, where the zone is unknown (set {@code time-zone}), and in an hour
     * that the zone's clocks repeat (set {@code repeated-times}).
     */
    public abstract @Nullable Instant getInstant(int column);

    public final @Nullable Instant getInstant(String column) {
        return getInstant(schema().require(column));
    }

    /** A TIME, which can be negative or longer than a day. */
    public abstract @Nullable Duration getDuration(int column);

    public final @Nullable Duration getDuration(String column) {
        return getDuration(schema().require(column));
    }

    /** The labels of a SET, or the elements of an array. */
    public abstract @Nullable List<?> getList(int column);

    public final @Nullable List<?> getList(String column) {
        return getList(schema().require(column));
    }

    /** A nested record. */
    public abstract @Nullable RowImage getRow(int column);

    public final @Nullable RowImage getRow(String column) {
        return getRow(schema().require(column));
    }

    /**
     * The value for JDBC's {@code setObject}: a TIME within a day as a {@link java.time.LocalTime}; any other TIME, a SET,
     * an {@link InvalidDate} and a nested value as text; anything else as {@link #get(int)} gives it.
     *
     * @throws UnavailableException for an instant, since some driver shifts every object that could stand for one.
     *     {@code JdbcBinder}, in the artifact codec-jdbc, knows the database and so binds every type.
     */
    public abstract @Nullable Object getJdbcValue(int column);

    public final @Nullable Object getJdbcValue(String column) {
        return getJdbcValue(schema().require(column));
    }

    /** A new map of the present columns, in the schema's order, with values as {@link #get(int)} gives them. */
    public abstract Map<String, @Nullable Object> toMap();

    /**
     * A copy in which one column holds another value, which {@link Builder#set(int, Object)} must accept.
     *
     * @throws NoSuchElementException if there is no such column
     */
    public final RowImage with(String column, @Nullable Object value) {
        return CellRow.of(this).withValue(schema().require(column), value);
    }

    /**
     * A copy whose schema lacks these columns, as if the table never had them. A name that the row does not have is
     * passed over. A key keeps naming a column that is taken out, so {@link RowChange#key()} then throws.
     */
    public final RowImage without(String... columns) {
        return CellRow.of(this).withoutColumns(List.of(columns));
    }

    /**
     * Stops a JSON library that goes by getters, which would write an empty object.
     *
     * @deprecated It always throws.
     */
    @Deprecated
    @SuppressWarnings("DoNotCallSuggester") // Only reflection calls it.
    public final Object getJsonWithoutModule() {
        throw Messages.notABean("RowImage");
    }

    /**
     * Receives text as UTF-8. The array may be the row's own. It never changes, and the consumer must not change it.
     *
     * @param <X> what the consumer can throw
     */
    @FunctionalInterface
    public interface Utf8Consumer<X extends Exception> {
        void accept(byte[] bytes, int offset, int length) throws X;
    }

    /** Builds a {@link RowImage} from Java values. A column that is not set is absent. */
    public static final class Builder {
        private static final byte[] NO_BYTES = {};

        private final RowSchema schema;
        private final long[] cells;
        private final Object[] objects;

        private Builder(RowSchema schema) {
            this.schema = schema;
            cells = new long[schema.size()];
            objects = new Object[schema.size()];
        }

        /**
         * Sets a column to NULL, or to a value of its kind's class. A number of another class is converted if nothing
         * is lost.
         *
         * @throws IllegalArgumentException if the value does not suit the column's type
         */
        public Builder set(int column, @Nullable Object value) {
            if (value == null) {
                cells[column] = Cells.NULL;
                return this;
            }
            objects[column] = CellRow.suiting(schema, column, value);
            cells[column] = Cells.OBJECT;
            return this;
        }

        public Builder set(String column, @Nullable Object value) {
            return set(schema.require(column), value);
        }

        public RowImage build() {
            return new CellRow(schema, NO_BYTES, cells.clone(), objects.clone());
        }
    }
}
