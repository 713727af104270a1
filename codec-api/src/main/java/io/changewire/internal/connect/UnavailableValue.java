package io.changewire.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.cell.Cells;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The placeholder that Debezium sends for a value that the database did not log, such as an unchanged TOAST value of
 * PostgreSQL. A column that holds it is absent: a sink that stored it would overwrite the real value.
 */
public final class UnavailableValue {
    /** The placeholder as a string. As bytes it is the UTF-8 of this. */
    public static final String TEXT = "__debezium_unavailable_value";

    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    // Under binary.handling.mode, the bytes can be sent as one of these strings.
    private static final String AS_BASE64 = Base64.getEncoder().encodeToString(BYTES);
    private static final String AS_HEX = HexFormat.of().formatHex(BYTES);

    // PostgreSQL's hstore, which by default is a string of JSON.
    private static final String AS_HSTORE = "{\"" + TEXT + "\":\"" + TEXT + "\"}";

    private static final List<String> STRINGS = List.of(TEXT, AS_BASE64, AS_HEX, AS_HSTORE);

    // UUID.nameUUIDFromBytes(BYTES), which would load the security providers at every start.
    private static final String AS_UUID = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

    private static final @Nullable ByteRun[] BY_LENGTH = new ByteRun[AS_HSTORE.length() + 1];

    // The longest is an array of 28 decimals with scales of their own, laid out on many lines.
    private static final int LONGEST_COLLECTION = 1 << 13;

    static {
        for (String form : STRINGS) {
            BY_LENGTH[form.length()] = ByteRun.of(form);
        }
    }

    private UnavailableValue() {}

    /** The usual forms as compact JSON, the shortest first, and a string as its text. */
    public static List<String> inJson() {
        List<String> forms = new ArrayList<>(STRINGS);
        for (String element : List.of(TEXT, AS_BASE64, AS_HEX, AS_UUID)) {
            forms.add("[\"" + element + "\"]");
        }
        forms.add(Arrays.toString(BYTES).replace(" ", ""));
        return forms;
    }

    /** Whether the cell is a span of {@code bytes} that spells the placeholder. */
    public static boolean isAt(byte[] bytes, long cell) {
        ByteRun form = Cells.length(cell) < BY_LENGTH.length ? BY_LENGTH[Cells.length(cell)] : null;
        return form != null && Cells.isSpan(cell) && form.isAt(bytes, Cells.offset(cell), bytes.length);
    }

    /** Whether an array or a map that takes this many bytes can be the placeholder. */
    public static boolean mayFill(int length) {
        return length >= BYTES.length && length <= LONGEST_COLLECTION;
    }

    /** Whether a column's array or map is the placeholder: one element that spells it, or a number for each byte. */
    public static boolean isIn(RowImage row, int column) {
        try {
            return is(row.get(column));
        } catch (DecodeException e) {
            return false; // A bad value fails when it is read, like any other.
        }
    }

    /** Whether a finished value is the placeholder, in any of its forms. */
    public static boolean is(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.size() == 1 ? is(list.get(0)) || AS_UUID.equals(list.get(0)) : isOneNumberForEachByte(list);
        }
        if (value instanceof Map<?, ?> map) {
            return map.size() == 1 && TEXT.equals(map.get(TEXT));
        }
        return value instanceof byte[] bytes ? Arrays.equals(bytes, BYTES) : value != null && STRINGS.contains(value);
    }

    private static boolean isOneNumberForEachByte(List<?> list) {
        return list.size() == BYTES.length
                && IntStream.range(0, BYTES.length).allMatch(i -> isCountOf(BYTES[i], list.get(i)));
    }

    /** Whether the value is that number, or the date or time that it counts in any of Debezium's units. */
    private static boolean isCountOf(int count, @Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue() == count;
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay() == count;
        }
        Object span =
                value instanceof LocalDateTime time ? Duration.between(LocalDate.EPOCH.atStartOfDay(), time) : value;
        return Stream.of(ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS)
                .anyMatch(unit -> Duration.of(count, unit).equals(span));
    }
}
