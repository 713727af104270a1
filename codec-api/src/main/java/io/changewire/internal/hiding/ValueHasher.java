package io.changewire.internal.hiding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.InvalidDate;
import io.changewire.internal.cell.CellBuffer;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.ValueText;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Hashes values. Users store the hashes as keys, so the bytes that are hashed must never change. For one thread. */
final class ValueHasher {
    static final String ALGORITHM = "HmacSHA256";

    private static final Pattern FRACTION_PADDING = Pattern.compile("\\.0*$|(\\.\\d*[1-9])0+$");

    private static final HexFormat HEX = HexFormat.of();

    private final Mac mac;
    private final byte[] digits = new byte[64];

    ValueHasher(SecretKeySpec key) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM refuses " + ALGORITHM + " under the option hash-key", e);
        }
    }

    /** Adds the 64 hex digits of a value that is not NULL to the buffer, and returns their span. */
    long hash(CellRow row, int column, CellBuffer buffer) {
        ColumnType type = row.schema().column(column).type();
        long text = type.kind() == ColumnType.Kind.TEXT ? row.tryVerbatim(column) : CellReader.NO_LONG;
        if (text != CellReader.NO_LONG) {
            mac.update(row.bytes(), Cells.offset(text), Cells.length(text));
        } else {
            Object value = requireNonNull(row.get(column));
            mac.update(
                    value instanceof byte[] binary ? binary : text(value, type).getBytes(UTF_8));
        }
        byte[] hash = mac.doFinal();
        for (int i = 0; i < hash.length; i++) {
            digits[2 * i] = (byte) HEX.toHighHexDigit(hash[i]);
            digits[2 * i + 1] = (byte) HEX.toLowHexDigit(hash[i]);
        }
        return buffer.add(digits, 0, digits.length);
    }

    /** Text that depends on neither the format, the decoder's zone, nor the width and scale of the column. */
    private static String text(Object value, ColumnType type) {
        if (value instanceof Float single) {
            // An ALTER to DOUBLE gives this value, and so does Debezium for a FLOAT(7,3).
            return text(single.doubleValue(), type);
        }
        if (value instanceof Boolean || (value instanceof Number number && !isNanOrInfinite(number))) {
            return Conversions.toDecimal(value, type).stripTrailingZeros().toPlainString();
        }
        if (value instanceof InvalidDate date) {
            return FRACTION_PADDING.matcher(date.text()).replaceFirst("$1");
        }
        return type.kind() == ColumnType.Kind.SET ? ValueText.of(value, type) : ValueText.of(value);
    }

    private static boolean isNanOrInfinite(Number number) {
        return Conversions.isFloating(number) && !Double.isFinite(number.doubleValue());
    }
}
