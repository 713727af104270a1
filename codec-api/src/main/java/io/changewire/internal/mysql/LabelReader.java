package io.changewire.internal.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.ValueText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ENUM and SET, which Canal writes as a position from 1 and as a bit mask. The labels are only in the type. */
final class LabelReader extends CellReader {
    private final List<String> labels;
    private final byte[][] labelsInUtf8;
    private final boolean isSet;
    private final IntegerReader numbers;

    LabelReader(MySqlType type, ColumnType column) {
        labels = column.labels();
        labelsInUtf8 = labels.stream().map(label -> label.getBytes(UTF_8)).toArray(byte[][]::new);
        isSet = column.kind() == ColumnType.Kind.SET;
        numbers = new IntegerReader(type, ColumnType.Kind.BIG_INTEGER);
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        int length = Cells.length(cell);
        if (Decimals.plainScale(bytes, offset, length) != 0) {
            return spelledOut(Utf8.decode(bytes, offset, length));
        }
        long number = numbers.readBits(bytes, cell);
        return isSet ? members(number) : label((int) number);
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        return isSet ? null : (String) read(bytes, cell);
    }

    @Override
    public boolean copyText(byte[] bytes, long cell, ByteSink target) {
        long position = isSet ? NO_LONG : numbers.readLong(bytes, cell);
        if (position < 1 || position > labelsInUtf8.length) {
            return false;
        }
        target.put(labelsInUtf8[(int) position - 1]);
        return true;
    }

    private String label(int position) {
        if (position > labels.size()) {
            throw CanalReaders.contradicts("the value is past the last of the ENUM's " + labels.size() + " labels");
        }
        // Position 0 is what MySQL stores for a label that it does not know.
        return position == 0 ? "" : labels.get(position - 1);
    }

    private List<String> members(long mask) {
        String[] members = new String[Long.bitCount(mask)];
        long rest = mask;
        for (int i = 0; i < members.length; i++, rest &= rest - 1) {
            members[i] = labels.get(Long.numberOfTrailingZeros(rest));
        }
        return List.of(members);
    }

    /** Some of Canal's imitators send the labels themselves. What is no number cannot be mistaken for one. */
    Object spelledOut(String text) {
        List<String> given = isSet || text.isEmpty() ? ValueText.labels(text) : List.of(text);
        if (!labels.containsAll(given)) {
            throw CanalReaders.contradicts("the value is neither a number nor among its type's labels");
        }
        return isSet ? labels.stream().filter(given::contains).toList() : text;
    }
}
