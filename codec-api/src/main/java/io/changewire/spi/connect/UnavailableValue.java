package io.changewire.spi.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.spi.ByteRun;
import io.changewire.spi.Cells;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The placeholder that Debezium sends for a value that the database did not log, such as an unchanged TOAST value of
 * PostgreSQL. A column that holds it is absent: a sink that stored it would overwrite the real value.
 */
public final class UnavailableValue {
    /** The placeholder as a string. As bytes it is the UTF-8 of this. */
    public static final String TEXT = "__debezium_unavailable_value";

    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final ByteRun RUN = ByteRun.of(TEXT);
    // PostgreSQL's hstore, which by default is a string of JSON.
    private static final String AS_HSTORE = "{\"" + TEXT + "\":\"" + TEXT + "\"}";
    private static final ByteRun HSTORE_RUN = ByteRun.of(AS_HSTORE);
    // UUID.nameUUIDFromBytes(BYTES), which would load the security providers at every start.
    private static final String AS_UUID = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

    private UnavailableValue() {}

    /** The forms of {@link #is} as compact JSON, the shortest first, and a string without its quotes. */
    public static List<String> inJson() {
        String base64 = Base64.getEncoder().encodeToString(BYTES);
        String numbers = Arrays.toString(BYTES).replace(" ", "");
        return List.of(
                TEXT,
                base64,
                "[\"" + TEXT + "\"]",
                "[\"" + base64 + "\"]",
                "[\"" + AS_UUID + "\"]",
                numbers,
                AS_HSTORE,
                AS_HSTORE.replace("\"", "\\\""));
    }

    /** Whether the cell is a span of {@code bytes} that spells the placeholder. */
    public static boolean isAt(byte[] bytes, long cell) {
        ByteRun form = Cells.length(cell) == TEXT.length() ? RUN : HSTORE_RUN;
        return Cells.length(cell) == form.length()
                && Cells.isSpan(cell)
                && form.isAt(bytes, Cells.offset(cell), bytes.length);
    }

    /** Whether a finished value is the placeholder, in any of the forms that it takes in arrays and maps too. */
    public static boolean is(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.size() == 1 ? is(list.get(0)) || AS_UUID.equals(list.get(0)) : isOneNumberForEachByte(list);
        }
        if (value instanceof Map<?, ?> map) {
            return map.size() == 1 && TEXT.equals(map.get(TEXT));
        }
        return value instanceof byte[] bytes
                ? Arrays.equals(bytes, BYTES)
                : TEXT.equals(value) || AS_HSTORE.equals(value);
    }

    private static boolean isOneNumberForEachByte(List<?> list) {
        return list.size() == BYTES.length
                && IntStream.range(0, BYTES.length)
                        .allMatch(i -> list.get(i) instanceof Number number && number.doubleValue() == BYTES[i]);
    }
}
