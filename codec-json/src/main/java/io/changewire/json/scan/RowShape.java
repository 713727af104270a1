package io.changewire.json.scan;

import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.cell.Cells;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keys of a table's columns, as the bytes from each opening quote to its value. */
final class RowShape {
    private static final int MISS = Step.MISS;

    private final ByteRun[] keys;
    private final Containers containers;

    /** Learns from the first row of a scan. If that lacks a column, the shape matches no row. */
    RowShape(Scan<?> scan, int width, Runs runs, Containers containers) {
        this.containers = containers;
        Row row = firstRow(scan);
        keys = new ByteRun[row != null && row.presentCount == width ? width : 0];
        int at = row == null ? 0 : row.start;
        for (int column = 0; row != null && column < keys.length; column++) {
            // Only white space and a comma lie between one value and the next key.
            int start = Bytes.indexOf(scan.bytes, at, row.end, '"');
            int value = Tokens.valueAfterKey(scan.bytes, start, row.end);
            keys[column] = runs.of(scan.bytes, start, value);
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
    int matchRows(Scan<?> scan, int slot, int from) {
        byte[] bytes = scan.bytes;
        if (TokenMatcher.isNull(bytes, from)) {
            return from + 4;
        }
        Rows rows = new Rows(from);
        scan.rows[slot] = rows;
        if (bytes[from] != '[') {
            return matchRow(scan, rows, from);
        }
        int at = TokenMatcher.skipSpace(bytes, from + 1);
        if (bytes[at] == ']') {
            return at + 1;
        }
        while (!Rows.areTooSparse((long) scan.rows.length * (rows.size() + 1), keys.length, scan.length)) {
            if (TokenMatcher.isNull(bytes, at)) {
                rows.add(null);
                at += 4;
            } else {
                at = matchRow(scan, rows, at);
            }
            if (at == MISS) {
                break;
            }
            at = TokenMatcher.skipSpace(bytes, at);
            if (bytes[at] != ',') {
                return bytes[at] == ']' ? at + 1 : MISS;
            }
            at = TokenMatcher.skipSpace(bytes, at + 1);
        }
        return MISS;
    }

    /**
     * Producers write columns in the table's order, so a byte comparison replaces a string and a look-up. Only moving
     * forwards reads a row with columns left out, and means that no key can repeat. Any other order misses.
     */
    private int matchRow(Scan<?> scan, Rows rows, int start) {
        byte[] bytes = scan.bytes;
        if (bytes[start] != '{') {
            return MISS;
        }
        Row row = new Row(start, keys.length);
        rows.add(row);
        row.end = start + 1;
        int column = matchUsual(bytes, row, 0);
        // The row's end is after its brace or a comma, where a column must come, or else after its closing brace.
        while (bytes[row.end - 1] != '}') {
            column = matchOne(scan, row, column);
            if (column == MISS) {
                return MISS;
            }
            column = bytes[row.end - 1] == '}' ? column : matchUsual(bytes, row, column);
        }
        scan.hasBareValues |= row.hasTag(Tokens.BARE);
        return row.end;
    }

    /**
     * Matches nulls, plain numbers and short ASCII strings without white space, which most columns are, and returns the next column.
     * The loop calls nothing and holds no other loop: either would halve its speed.
     */
    private int matchUsual(byte[] bytes, Row row, int firstColumn) {
        long[] cells = row.cells;
        int start = row.start;

        int at = row.end;
        int present = row.presentCount;
        int column = firstColumn;
        for (; column < keys.length; column++) {
            ByteRun key = keys[column];
            if (!key.hasPrefixAt(bytes, at)) {
                if (bytes[at] == '"') {
                    continue;
                }
                break;
            }
            if (key.length() > ByteRun.PREFIX_BYTES) {
                break;
            }
            int value = at + key.length();
            long cell;
            int last;
            if (bytes[value] == '"') {
                // Each column waits for the end of the one before, and branches here shorten that wait.
                last = value + 1;
                long stops = TokenMatcher.stops(Bytes.word(bytes, value + 1));
                if (stops == 0) {
                    last = value + 9;
                    stops = TokenMatcher.stops(Bytes.word(bytes, value + 9));
                    if (stops == 0) {
                        last = value + 17;
                        stops = TokenMatcher.stops(Bytes.word(bytes, value + 17));
                    }
                }
                last += Bytes.firstSetByte(stops);
                if (bytes[last] != '"') {
                    break;
                }
                cell = Cells.tagged(Cells.span(value + 1 - start, last - value - 1), Tokens.ASCII);
            } else if (TokenMatcher.isNull(bytes, value)) {
                last = value + 3;
                cell = Cells.NULL;
            } else {
                // Digits, perhaps with a fraction. Only zero itself starts with 0.
                int digits = Digits.count(bytes, value);
                if (digits == 0 || (digits > 1 && bytes[value] == '0')) {
                    break;
                }
                last = value + digits - 1;
                if (bytes[last + 1] == '.') {
                    int fraction = Digits.count(bytes, last + 2);
                    if (fraction == 0) {
                        break;
                    }
                    last += 1 + fraction;
                }
                cell = Cells.tagged(Cells.span(value - start, last + 1 - value), Tokens.BARE);
                row.tags |= 1 << Tokens.BARE;
            }
            int delimiter = bytes[last + 1];
            if (delimiter != ',' && delimiter != '}') {
                break;
            }
            cells[column] = cell;
            present++;
            at = last + 2;
            if (delimiter == '}') {
                break;
            }
        }
        row.end = at;
        row.presentCount = present;
        return column;
    }

    /** Matches the next column whatever it holds, or the end of an empty row, and returns the column after it. */
    private int matchOne(Scan<?> scan, Row row, int firstColumn) {
        byte[] bytes = scan.bytes;
        int end = scan.length;
        int at = TokenMatcher.skipSpace(bytes, row.end);
        if (row.isEmpty() && bytes[at] == '}') {
            row.end = at + 1;
            return firstColumn;
        }
        int column = firstColumn;
        while (column < keys.length && !keys[column].isAt(bytes, at, end)) {
            column++;
        }
        if (column == keys.length) {
            return MISS;
        }
        at += keys[column].length();
        long token = TokenMatcher.take(scan, at);
        if (token == Tokens.MISS) {
            token = containers.measure(bytes, at, end);
        }
        at = token == Tokens.MISS ? end : TokenMatcher.skipSpace(bytes, Tokens.endOf(token, at));
        if (bytes[at] != ',' && bytes[at] != '}') {
            return MISS;
        }
        row.set(column, token);
        row.end = at + 1;
        return column + 1;
    }

    int weight() {
        return Arrays.stream(keys).mapToInt(key -> key.weight() + 96).sum();
    }
}
