package io.changewire.json.scan;

import io.changewire.spi.ByteRun;
import io.changewire.spi.Bytes;
import io.changewire.spi.Cells;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keys of a table's columns, as the bytes from each opening quote to its value. */
final class RowShape {
    private static final int MISS = -1;

    private final ByteRun[] keys;
    private final Containers containers;

    /** Learns from the first row of a scan. If that lacks a column, the shape matches no row. */
    RowShape(Scan<?> scan, int width, Containers containers) {
        this.containers = containers;
        Row row = firstRow(scan);
        keys = new ByteRun[row != null && row.presentCount == width ? width : 0];
        int at = row == null ? 0 : row.start;
        for (int column = 0; row != null && column < keys.length; column++) {
            // Only white space and a comma lie between one value and the next key.
            int start = Bytes.indexOf(scan.bytes, at, row.end, '"');
            int value = Tokens.valueAfterKey(scan.bytes, start, row.end);
            keys[column] = ByteRun.of(scan.bytes, start, value);
            long cell = row.cells[column];
            at = Tokens.endOf(Cells.isSpan(cell) ? Cells.moved(cell, row.start) : cell, value);
        }
    }

    private static @Nullable Row firstRow(Scan<?> scan) {
        for (Rows rows : scan.rows) {
            for (int i = 0; rows != null && i < rows.size(); i++) {
                if (rows.get(i) != null) {
                    return rows.get(i);
                }
            }
        }
        return null;
    }

    /** A table's columns are those of its rows, so unless the first has them all this is another table. */
    boolean isWholeIn(Scan<?> scan) {
        Row first = firstRow(scan);
        return (first == null ? 0 : first.presentCount) == keys.length;
    }

    /** Matches null, a row, or an array of rows and nulls, and returns where it ends. */
    int matchRows(Scan<?> scan, int slot, int from, int end) {
        byte[] bytes = scan.bytes;
        Rows rows = new Rows(from - scan.message.offset());
        scan.rows[slot] = rows;
        if (from >= end || bytes[from] != '[') {
            return Tokens.measure(bytes, from, end) == Cells.NULL ? from + 4 : matchRow(scan, rows, from, end);
        }
        int at = Tokens.skipSpace(bytes, from + 1, end);
        if (at < end && bytes[at] == ']') {
            return at + 1;
        }
        while (!Rows.areTooSparse((long) scan.rows.length * (rows.size() + 1), keys.length, scan.message.length())) {
            if (at < end && bytes[at] == 'n' && Tokens.measure(bytes, at, end) == Cells.NULL) {
                rows.add(null);
                at += 4;
            } else {
                at = matchRow(scan, rows, at, end);
            }
            at = at < 0 ? end : Tokens.skipSpace(bytes, at, end);
            if (at == end || bytes[at] != ',') {
                return at < end && bytes[at] == ']' ? at + 1 : MISS;
            }
            at = Tokens.skipSpace(bytes, at + 1, end);
        }
        return MISS;
    }

    /**
     * Producers write columns in the table's order, so a byte comparison replaces a string and a look-up. Only moving
     * forwards reads a row with columns left out, and means that no key can repeat. Any other order misses.
     */
    private int matchRow(Scan<?> scan, Rows rows, int start, int end) {
        byte[] bytes = scan.bytes;
        if (start >= end || bytes[start] != '{') {
            return MISS;
        }
        Row row = new Row(start, keys.length);
        rows.add(row);
        int at = Tokens.skipSpace(bytes, start + 1, end);
        boolean more = at >= end || bytes[at] != '}';
        for (int column = 0; more && column < keys.length; column++) {
            if (!keys[column].isAt(bytes, at, end)) {
                continue;
            }
            at += keys[column].length();
            long token = Tokens.measure(bytes, at, end);
            if (token == Tokens.MISS) {
                token = containers.measure(bytes, at, end);
            }
            at = token == Tokens.MISS ? end : Tokens.skipSpace(bytes, Tokens.endOf(token, at), end);
            if (at == end) {
                return MISS;
            }
            row.set(column, token);
            more = bytes[at] == ',';
            at = more ? Tokens.skipSpace(bytes, at + 1, end) : at;
        }
        row.end = at + 1;
        scan.hasBareValues |= row.hasTag(Tokens.BARE);
        return !more && bytes[at] == '}' ? at + 1 : MISS;
    }

    int weight() {
        return Arrays.stream(keys).mapToInt(key -> key.weight() + Integer.BYTES).sum();
    }
}
