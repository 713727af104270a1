package io.changewire.internal.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.UnavailableException;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.RepeatedText;
import io.changewire.internal.error.Messages;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.RepeatedTime;
import io.changewire.internal.value.SpelledValue;
import io.changewire.internal.value.Temporals;
import io.changewire.internal.value.ValueText;
import io.changewire.internal.value.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link RowImage}: bytes, and a cell for each column, which the schema's readers turn into values. Its
 * own methods are for decoders, engines and the stored form.
 */
public final class CellRow extends RowImage {
    final CellSchema schema;
    final byte[] bytes;
    final long[] cells;
    private final Object @Nullable [] objects;

    // It fills what would be padding. A thread that does not see it yet only stores the change afresh.
    private @Nullable RowChange restored;

    /**
     * A row over undecoded values. The arrays are not copied, so the caller must never change them again, and they
     * must not be the message's own buffer.
     *
     * @param cells one of {@link Cells} for each column
     * @param objects by column index, the values of the cells that are {@link Cells#OBJECT}; null if there are none
     */
    public CellRow(RowSchema schema, byte[] bytes, long[] cells, Object @Nullable [] objects) {
        this.schema = CellSchema.of(schema);
        if (cells.length != this.schema.readers.length) {
            throw new IllegalArgumentException(cells.length + " cells for " + schema.size() + " columns");
        }
        this.bytes = bytes;
        this.cells = cells;
        this.objects = objects;
    }

    public static CellRow of(RowImage row) {
        return (CellRow) row;
    }

    /** Roughly the memory that this row holds, apart from values that were given as objects. */
    public long weight() {
        return bytes.length + (long) Long.BYTES * cells.length;
    }

    @Override
    public RowSchema schema() {
        return schema;
    }

    @Override
    public int size() {
        return cells.length;
    }

    @Override
    public boolean isPresent(int column) {
        return cells[column] != Cells.ABSENT;
    }

    @Override
    public boolean isNull(int column) {
        long cell = cells[column];
        if (cell == Cells.ABSENT) {
            throw absent(column);
        }
        return cell == Cells.NULL || (schema.hidesNulls && schema.readers[column].hidesNulls() && held(column) == null);
    }

    @Override
    public @Nullable Object get(int column) {
        Object value = held(column);
        if (value instanceof RepeatedTime) {
            throw repeatedTime(column);
        }
        return value;
    }

    /** As {@link #get(int)}, but a time whose instant is in doubt is a {@link RepeatedTime}. */
    public @Nullable Object held(int column) {
        long cell = cells[column];
        if (!Cells.isEncoded(cell)) {
            return Values.isolate(stored(column));
        }
        try {
            return schema.readers[column].read(bytes, cell);
        } catch (DecodeException e) {
            throw locate(e, column);
        }
    }

    @Override
    public @Nullable String getString(int column) {
        long cell = cells[column];
        if (Cells.isEncoded(cell)) {
            try {
                String text = schema.readers[column].readText(bytes, cell);
                if (text != null) {
                    return text;
                }
            } catch (DecodeException e) {
                throw locate(e, column);
            }
        }
        return cell == Cells.NULL ? null : printed(column);
    }

    /** As {@link #getString(int)}, for a value that is usually what it was in the row before. */
    public @Nullable String getString(int column, RepeatedText repeated) {
        long cell = cells[column];
        return Cells.isSpan(cell) && schema.readers[column].isVerbatim(bytes, cell)
                ? repeated.of(bytes, cell)
                : getString(column);
    }

    private @Nullable String printed(int column) {
        if (cells[column] == Cells.OBJECT && requireNonNull(objects)[column] instanceof SpelledValue spelled) {
            return spelled.text();
        }
        Object value = held(column);
        return value == null ? null : ValueText.of(value, type(column));
    }

    /** Whether the message spells this encoded time with a fraction that ends in zero, which its value cannot tell. */
    public boolean hasPaddedFraction(int column) {
        String text = schema.readers[column].readText(bytes, cells[column]);
        return text != null && text.endsWith("0") && text.indexOf('.') >= 0;
    }

    /**
     * All that another row needs to hold this value: what {@link #held} gives, as a {@link SpelledValue} if its text
     * would otherwise change.
     */
    public @Nullable Object detached(int column) {
        long cell = cells[column];
        if (cell == Cells.OBJECT) {
            return requireNonNull(objects)[column];
        }
        Object value = held(column);
        return value == null || value instanceof String
                ? value
                : SpelledValue.of(value, schema.readers[column].readText(bytes, cell), type(column));
    }

    @Override
    public <X extends Exception> boolean readUtf8(int column, Utf8Consumer<X> consumer) throws X {
        long cell = cells[column];
        if (Cells.isEncoded(cell) && schema.readers[column].isVerbatim(bytes, cell)) {
            consumer.accept(bytes, Cells.offset(cell), Cells.length(cell));
            return true;
        }
        String text = getString(column);
        if (text == null) {
            return false;
        }
        byte[] utf8 = text.getBytes(UTF_8);
        consumer.accept(utf8, 0, utf8.length);
        return true;
    }

    /**
     * {@link #getDecimal(int)} times ten to the power of {@code scale}, without making an object. It can
     * decline any value with {@link CellReader#NO_LONG}, and never throws for one.
     */
    public long tryUnscaled(int column, int scale) {
        long cell = cells[column];
        return Cells.isEncoded(cell) ? schema.readers[column].readUnscaled(bytes, cell, scale) : CellReader.NO_LONG;
    }

    /** {@link #getLong(int)}. It can decline as {@link #tryUnscaled} does. */
    public long tryLong(int column) {
        long cell = cells[column];
        return Cells.isEncoded(cell) ? schema.readers[column].readLong(bytes, cell) : CellReader.NO_LONG;
    }

    /** {@link #getDateTime(int)} in microseconds from 1970. It can decline as {@link #tryUnscaled} does. */
    public long tryLocalMicros(int column) {
        long cell = cells[column];
        return Cells.isEncoded(cell) ? schema.readers[column].readLocalMicros(bytes, cell) : CellReader.NO_LONG;
    }

    /** A DATE, a TIME or a TIMESTAMP as {@link CellReader#readMicros} counts it. It can decline as {@link #tryUnscaled} does. */
    public long tryMicros(int column) {
        long cell = cells[column];
        return Cells.isEncoded(cell) ? schema.readers[column].readMicros(bytes, cell) : CellReader.NO_LONG;
    }

    /** A DATE in days from 1970. It can decline as {@link #tryUnscaled} does. */
    public long tryDays(int column) {
        long micros = tryMicros(column);
        return micros == CellReader.NO_LONG ? micros : micros / Temporals.MICROS_PER_DAY;
    }

    /** A FLOAT or a DOUBLE. It can decline any value with NaN, and never throws for one. */
    public double tryDouble(int column) {
        long cell = cells[column];
        return Cells.isEncoded(cell) ? schema.readers[column].readDouble(bytes, cell) : Double.NaN;
    }

    /** The span of {@link #bytes()} that is the UTF-8 of {@link #getString(int)}. It can decline as {@link #tryUnscaled} does. */
    public long tryVerbatim(int column) {
        long cell = cells[column];
        return Cells.isEncoded(cell) && schema.readers[column].isVerbatim(bytes, cell) ? cell : CellReader.NO_LONG;
    }

    /** The row's own array, which must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    /** Notes that {@link #bytes()} are the whole stored form of this change, which was just restored from them. */
    public void markRestored(RowChange change) {
        restored = change;
    }

    /** Whether {@link #bytes()} are the whole stored form of this very change. */
    @SuppressWarnings("ReferenceEquality") // A copy of the change can differ in all else and still share this row.
    public boolean isStoredFormOf(RowChange change) {
        return restored == change;
    }

    /** Whether the cell itself is NULL. Unlike {@link #isNull(int)} it reads no value, and never throws. */
    public boolean isPlainlyNull(int column) {
        return cells[column] == Cells.NULL;
    }

    /** Appends the UTF-8 of {@link #getString(int)}. It can decline any value with false. */
    public boolean tryCopyText(int column, ByteSink target) {
        long cell = cells[column];
        return Cells.isEncoded(cell) && schema.readers[column].copyText(bytes, cell, target);
    }

    /** Appends a binary value. It can decline any value with false. */
    public boolean tryCopyBinary(int column, ByteSink target) {
        long cell = cells[column];
        return Cells.isEncoded(cell) && schema.readers[column].copyBinary(bytes, cell, target);
    }

    @Override
    public boolean getBoolean(int column) {
        return required(column, convert(column, Conversions::toBoolean));
    }

    @Override
    public int getInt(int column) {
        long value = getLong(column);
        return (int) value == value ? (int) value : required(column, convert(column, Conversions::toInt));
    }

    @Override
    public long getLong(int column) {
        long value = tryLong(column);
        return value != CellReader.NO_LONG ? value : required(column, convert(column, Conversions::toLong));
    }

    @Override
    public float getFloat(int column) {
        return required(column, convert(column, Conversions::toFloat));
    }

    @Override
    public double getDouble(int column) {
        return required(column, convert(column, Conversions::toDouble));
    }

    @Override
    public @Nullable BigDecimal getDecimal(int column) {
        return convert(column, Conversions::toDecimal);
    }

    @Override
    public byte @Nullable [] getBytes(int column) {
        return convert(column, Conversions::toBytes);
    }

    @Override
    public @Nullable LocalDate getDate(int column) {
        return convert(column, Conversions::toDate);
    }

    @Override
    public @Nullable LocalDateTime getDateTime(int column) {
        return convert(held(column), column, Conversions::toDateTime);
    }

    @Override
    public @Nullable Instant getInstant(int column) {
        return convert(column, Conversions::toInstant);
    }

    @Override
    public @Nullable Duration getDuration(int column) {
        return convert(column, Conversions::toDuration);
    }

    @Override
    public @Nullable List<?> getList(int column) {
        return convert(column, Conversions::toList);
    }

    @Override
    public @Nullable RowImage getRow(int column) {
        return convert(column, Conversions::toRow);
    }

    @Override
    public @Nullable Object getJdbcValue(int column) {
        Object value = get(column);
        if (value instanceof Instant) {
            throw new UnavailableException(
                    describe(column)
                            + " is an instant, which setObject shifts by the JVM's or the session's zone in some"
                            + " databases; use JdbcBinder of the artifact codec-jdbc",
                    null);
        }
        return convert(value, column, Conversions::toJdbc);
    }

    @Override
    public Map<String, @Nullable Object> toMap() {
        return toMap(this::get);
    }

    private Map<String, @Nullable Object> toMap(IntFunction<@Nullable Object> values) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int column = 0; column < cells.length; column++) {
            if (isPresent(column)) {
                map.put(name(column), values.apply(column));
            }
        }
        return map;
    }

    /** Reads each value that its bytes alone do not show to be good, apart from those that it shares with a checked image. */
    public void checkValues(@Nullable CellRow checked) {
        long[] shared = checked != null && checked.bytes == bytes ? checked.cells : null;
        for (int column = 0; column < cells.length; column++) {
            long cell = cells[column];
            if (shared != null && cell == shared[column] && cell != Cells.OBJECT) {
                continue;
            }
            if (Cells.isEncoded(cell) && !schema.readers[column].isSurelyGood(bytes, cell)) {
                checkNested(held(column));
            } else if (cell == Cells.OBJECT) {
                checkNested(stored(column));
            }
        }
    }

    private static void checkNested(@Nullable Object value) {
        if (value instanceof CellRow row) {
            row.checkValues(null);
        } else if (value instanceof List<?> list) {
            list.forEach(CellRow::checkNested);
        } else if (value instanceof Map<?, ?> map) {
            map.values().forEach(CellRow::checkNested);
        }
    }

    /** This row under a schema that has the same columns and readers. */
    public RowImage under(CellSchema other) {
        return new CellRow(other, bytes, cells, objects);
    }

    /** A column's cell, for a row whose bytes will be those of the buffer. */
    public long copyCell(int column, CellBuffer target) {
        long cell = cells[column];
        return Cells.isSpan(cell)
                ? Cells.tagged(target.add(bytes, Cells.offset(cell), Cells.length(cell)), Cells.tag(cell))
                : cell;
    }

    /** This row with some columns absent. */
    public RowImage withAbsent(IntPredicate columns) {
        long[] kept = new long[cells.length];
        Arrays.setAll(kept, column -> columns.test(column) ? Cells.ABSENT : cells[column]);
        return new CellRow(schema, bytes, kept, objects);
    }

    /** This row, with its absent columns taken from a row of the same schema. */
    public RowImage completedFrom(CellRow other) {
        long[] completed = cells.clone();
        Object[] values = copyOfObjects();
        for (int column = 0; column < cells.length; column++) {
            if (!isPresent(column) && other.isPresent(column)) {
                put(completed, values, column, other.detached(column));
            }
        }
        return new CellRow(schema, bytes, completed, values);
    }

    /** What {@link RowImage#with} gives. */
    public RowImage withValue(int column, @Nullable Object value) {
        long[] changed = cells.clone();
        Object[] values = copyOfObjects();
        put(changed, values, column, value == null ? null : suiting(schema, column, value));
        return new CellRow(schema, bytes, changed, values);
    }

    /** What {@link RowImage#without} gives. */
    public RowImage withoutColumns(List<String> names) {
        CellSchema.Remainder rest = schema.without(names);
        return select(rest.schema, rest.indexes);
    }

    /** The columns at these indexes, under a schema that has their readers. */
    public CellRow select(CellSchema other, int[] indexes) {
        long[] kept = new long[indexes.length];
        Object[] values = objects == null ? null : new Object[kept.length];
        for (int column = 0; column < kept.length; column++) {
            kept[column] = cells[indexes[column]];
            if (values != null) {
                values[column] = requireNonNull(objects)[indexes[column]];
            }
        }
        return new CellRow(other, bytes, kept, values);
    }

    /**
     * A user's value as a column holds it.
     *
     * @throws IllegalArgumentException if it does not suit the column's type
     */
    public static Object suiting(RowSchema schema, int column, Object value) {
        Column target = schema.column(column);
        try {
            return requireNonNull(Values.isolate(Conversions.toKind(value, target.type())));
        } catch (DecodeException e) {
            throw new IllegalArgumentException(
                    "Cannot set " + Messages.column(schema.table(), target.name()) + ": " + e.reason(), e);
        }
    }

    private Object[] copyOfObjects() {
        return objects == null ? new Object[cells.length] : objects.clone();
    }

    private static void put(long[] cells, @Nullable Object[] objects, int column, @Nullable Object value) {
        cells[column] = value == null ? Cells.NULL : Cells.OBJECT;
        objects[column] = value;
    }

    private @Nullable Object stored(int column) {
        if (cells[column] == Cells.ABSENT) {
            throw absent(column);
        }
        Object value = cells[column] == Cells.NULL ? null : requireNonNull(objects)[column];
        return value instanceof SpelledValue spelled ? spelled.value() : value;
    }

    private <T> @Nullable T convert(int column, BiFunction<Object, ColumnType, T> conversion) {
        return convert(get(column), column, conversion);
    }

    private <T> @Nullable T convert(@Nullable Object value, int column, BiFunction<Object, ColumnType, T> conversion) {
        try {
            return value == null ? null : fit(value, column, conversion);
        } catch (DecodeException e) {
            throw e.advise("use " + Conversions.gettersOf(value));
        }
    }

    /** Applies a rule to the column's value. A refusal gains the column's name, and the advice of its reader. */
    public <T> T fit(Object value, int column, BiFunction<Object, ColumnType, T> rule) {
        try {
            return rule.apply(value, type(column));
        } catch (DecodeException e) {
            String advice = schema.readers[column].advice();
            throw locate(advice.isEmpty() ? e : e.advise(advice), column);
        }
    }

    private <T> T required(int column, @Nullable T value) {
        if (value == null) {
            throw new NoSuchElementException(describe(column) + " is NULL; test isNull first, or use get");
        }
        return value;
    }

    private NoSuchElementException absent(int column) {
        return new NoSuchElementException(describe(column) + " is absent: " + Messages.whyAbsent(schema));
    }

    private UnavailableException repeatedTime(int column) {
        return Messages.repeatedTime(describe(column));
    }

    /** Adds the format, the table and the column. */
    public DecodeException locate(DecodeException e, int column) {
        return e.in(schema.table(), name(column)).inFormat(schema.format());
    }

    private String describe(int column) {
        return Messages.column(schema.table(), name(column));
    }

    private String name(int column) {
        return schema.column(column).name();
    }

    private ColumnType type(int column) {
        return schema.column(column).type();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof CellRow that && Values.equal(toMap(this::held), that.toMap(that::held)));
    }

    @Override
    public int hashCode() {
        return Values.hash(toMap(this::held));
    }

    /** The present columns as text. A value that cannot be read shows the reason instead of throwing. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int column = 0; column < cells.length; column++) {
            try {
                if (isPresent(column)) {
                    text.add(name(column) + "=" + Objects.requireNonNullElse(getString(column), "NULL"));
                }
            } catch (DecodeException e) {
                text.add(name(column) + "=<" + e.reason() + ">");
            }
        }
        return text.toString();
    }
}
