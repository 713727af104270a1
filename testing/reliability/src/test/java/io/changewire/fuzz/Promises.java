package io.changewire.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowImage;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.BiFunction;

/** What the Javadoc promises of any event, whatever bytes it came from. */
final class Promises {
    private static final List<BiFunction<RowImage, Integer, Object>> GETTERS = List.of(
            RowImage::isNull,
            RowImage::getBoolean,
            RowImage::getInt,
            RowImage::getLong,
            RowImage::getFloat,
            RowImage::getDouble,
            RowImage::getDecimal,
            RowImage::getBytes,
            RowImage::getDate,
            RowImage::getDateTime,
            RowImage::getInstant,
            RowImage::getDuration,
            RowImage::getList,
            RowImage::getRow);
    private static final List<RoundTrip> ROUND_TRIPS = List.of(
            new RoundTrip("canal-protobuf"),
            new RoundTrip("canal-json"),
            new RoundTrip("debezium-json"),
            new RoundTrip("avro"));
    private static final ChangeEncoder JSON = Codecs.encoder("json");

    private Promises() {}

    static void check(ChangeEvent event) {
        if (event instanceof RowChange change) {
            boolean readable = checkImage(change.before()) && checkImage(change.after());
            assertThat(catchThrowableOfType(DecodeException.class, change::checkValues) == null)
                    .isEqualTo(readable);
            if (!readable) {
                return;
            }
        }
        try {
            ChangeEvent stored = EventSerializer.fromBytes(EventSerializer.toBytes(event));
            assertThat(stored).isEqualTo(event).hasSameHashCodeAs(event);
            if (event instanceof RowChange change) {
                // The stored event compares values, where a decoded one takes shortcuts.
                assertThat(change.changedColumns()).isEqualTo(((RowChange) stored).changedColumns());
                assertThat(split(change)).isEqualTo(split((RowChange) stored));
            }
            assertThat(JSON.encode(List.of(event))).hasSize(1);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        // One target for each event, since each costs more than all the rest.
        ROUND_TRIPS
                .get(Math.floorMod(event.toString().length(), ROUND_TRIPS.size()))
                .check(event);
    }

    private static List<RowChange> split(RowChange change) {
        try {
            return change.splitKeyChange();
        } catch (NoSuchElementException e) {
            return List.of();
        }
    }

    /** Returns whether every value can be read. */
    private static boolean checkImage(RowImage image) {
        boolean readable = true;
        for (int column = 0; image != null && column < image.size(); column++) {
            if (image.isPresent(column)) {
                readable &= checkValue(image, column);
            }
        }
        return readable;
    }

    private static boolean checkValue(RowImage image, int column) {
        // A few getters for each column: most throw, which is slow.
        for (int getter = column % 5; getter < GETTERS.size(); getter += 5) {
            BiFunction<RowImage, Integer, Object> chosen = GETTERS.get(getter);
            Throwable thrown = catchThrowable(() -> chosen.apply(image, column));
            if (thrown != null) {
                assertThat(thrown).isInstanceOfAny(DecodeException.class, NoSuchElementException.class);
            }
        }
        Object value;
        try {
            value = image.get(column);
            readNested(value);
        } catch (DecodeException e) {
            return false;
        }
        String text = image.getString(column);
        assertThat(text == null).isEqualTo(value == null).isEqualTo(image.isNull(column));
        image.readUtf8(
                column,
                (bytes, offset, length) ->
                        assertThat(new String(bytes, offset, length, UTF_8)).isEqualTo(text));
        if (value instanceof Integer || value instanceof Long) {
            assertThat(image.getLong(column)).isEqualTo(((Number) value).longValue());
        }
        if (value instanceof Float || value instanceof Double) {
            assertThat(value instanceof Float ? (Object) Float.valueOf(text) : (Object) Double.valueOf(text))
                    .isEqualTo(value);
        } else if (value != null
                && image.schema().column(column).type().kind().javaClass() != Object.class
                && image.schema().column(column).type().kind() != ColumnType.Kind.UNTYPED) {
            String printed = image.schema().column(column).type().print(value);
            // Where no scale is declared, the text of a time keeps the zeros that its producer sent.
            boolean isTime = value instanceof Instant || value instanceof LocalDateTime;
            assertThat(isTime ? withoutZeros(text) : text).isEqualTo(isTime ? withoutZeros(printed) : printed);
        }
        return true;
    }

    private static String withoutZeros(String time) {
        return time.contains(".") ? time.replaceFirst("\\.?0*$", "") : time;
    }

    /** A nested row builds its values when they are read, too. */
    private static void readNested(Object value) {
        if (value instanceof RowImage row) {
            readNested(row.toMap());
        } else if (value instanceof Map<?, ?> map) {
            map.values().forEach(Promises::readNested);
        } else if (value instanceof List<?> list) {
            list.forEach(Promises::readNested);
        }
    }
}
