package io.changewire.json.debezium;

import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.Floats;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.JsonScanner;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.Table;
import io.changewire.json.scan.Tokens;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documents of one collection by their shapes. It gives the same values as {@link ExtendedJson}, and leaves
 * to that whatever is nested, rare or bad.
 */
@SuppressWarnings("ReferenceEquality") // Each wrapper is one constant.
final class DocumentMatcher {
    private static final Grammar GRAMMAR = new Grammar();
    private static final Grammar.Member WHOLE = GRAMMAR.wholeRow();

    // The wrappers that Debezium writes most.
    private static final ByteRun DATE = ByteRun.of("{\"$date\":");
    private static final ByteRun LONG = ByteRun.of("{\"$numberLong\":");
    private static final ByteRun DECIMAL = ByteRun.of("{\"$numberDecimal\":");
    private static final ByteRun OBJECT_ID = ByteRun.of("{\"$oid\":");
    private static final int OBJECT_ID_DIGITS = 24;

    /** A name that starts with a dollar can make the whole document a wrapper. */
    private record Fields(List<String> names, boolean hasDollar) implements Table {
        Fields(List<String> names) {
            this(names, names.stream().anyMatch(name -> name.startsWith("$")));
        }
    }

    private final ExtendedJson library;
    private final JsonScanner<Fields> scanner;

    DocumentMatcher(ExtendedJson library, Options options, CacheBudget budget) {
        this.library = library;
        scanner = new JsonScanner<>(GRAMMAR, definition -> new Fields(definition.columns()), budget, options);
    }

    /** Null if the library must read the whole document. */
    @Nullable
    Document match(WireMessage json) {
        try {
            Scan<Fields> scan = json.length() > 0 && json.array()[json.offset()] == '{' ? scanner.scan(json) : null;
            Row row = scan == null || scan.table().hasDollar ? null : scan.row(WHOLE);
            if (scan == null || row == null) {
                return null;
            }
            Document document = new Document(scan.table().names);
            for (int field = 0; field < document.values.length; field++) {
                long token = row.token(field);
                if (row.hasValue(field) && !matchValue(document, field, scan.bytes(), token)) {
                    library.readValue(document, field, Tokens.TEXT.readText(scan.bytes(), token));
                }
            }
            return document;
        } catch (IOException | DecodeException e) {
            return null;
        }
    }

    /** Sets the field, or returns false to leave it to the library. */
    private static boolean matchValue(Document document, int field, byte[] bytes, long token) {
        int start = Cells.offset(token);
        int end = Cells.end(token);
        if (Tokens.isString(token)) {
            return set(document, field, Kind.TEXT, Tokens.TEXT.readText(bytes, token));
        }
        if (Cells.tag(token) == Tokens.BARE) {
            return matchBare(document, field, bytes, start, end - start);
        }
        ByteRun wrapper = DATE.isAt(bytes, start, end)
                ? DATE
                : DECIMAL.isAt(bytes, start, end)
                        ? DECIMAL
                        : LONG.isAt(bytes, start, end) ? LONG : OBJECT_ID.isAt(bytes, start, end) ? OBJECT_ID : null;
        if (wrapper == null) {
            return false;
        }
        int from = start + wrapper.length();
        from += bytes[from] == ' ' ? 1 : 0;
        // What lies between the quotes is taken only if it is all digits, and so holds no other quote or member.
        int quotes = wrapper == DATE ? 0 : 1;
        int length = end - 1 - from - 2 * quotes;
        return length > 0
                && (quotes == 0 || (bytes[from] == '"' && bytes[end - 2] == '"'))
                && matchWrapped(document, field, wrapper, bytes, from + quotes, length);
    }

    private static boolean matchBare(Document document, int field, byte[] bytes, int start, int length) {
        long whole = Decimals.plainLong(bytes, start, length);
        if (whole != CellReader.NO_LONG) {
            return (int) whole == whole
                    ? set(document, field, Kind.INT, (int) whole)
                    : set(document, field, Kind.LONG, whole);
        }
        if (bytes[start] == 't' || bytes[start] == 'f') {
            return set(document, field, Kind.BOOLEAN, bytes[start] == 't');
        }
        return Decimals.plainScale(bytes, start, length) > 0
                && set(document, field, Kind.DOUBLE, Floats.parseDouble(bytes, start, length));
    }

    private static boolean matchWrapped(
            Document document, int field, ByteRun wrapper, byte[] bytes, int start, int length) {
        if (wrapper == OBJECT_ID) {
            boolean isId = length == OBJECT_ID_DIGITS;
            for (int at = start; isId && at < start + length; at++) {
                isId = (bytes[at] >= '0' && bytes[at] <= '9') || (bytes[at] >= 'a' && bytes[at] <= 'f');
            }
            return isId && set(document, field, Kind.TEXT, Utf8.ascii(bytes, start, length));
        }
        if (wrapper == DECIMAL) {
            boolean isPlain = length <= Digits.MAX && Decimals.plainScale(bytes, start, length) != Decimals.NOT_PLAIN;
            return isPlain && set(document, field, Kind.DECIMAL, Decimals.parse(bytes, start, length));
        }
        long whole = Decimals.plainLong(bytes, start, length);
        return whole != CellReader.NO_LONG
                && (wrapper == DATE
                        ? set(document, field, Kind.TIMESTAMP, Instant.ofEpochMilli(whole))
                        : set(document, field, Kind.LONG, whole));
    }

    private static boolean set(Document document, int field, Kind kind, Object value) {
        document.set(field, kind, value);
        return true;
    }
}
