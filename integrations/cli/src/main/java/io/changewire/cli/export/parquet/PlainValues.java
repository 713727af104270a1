package io.changewire.cli.export.parquet;

import io.changewire.cli.export.Values;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A page's values in Parquet's PLAIN encoding, with their least and greatest. That encoding is nearly Arrow's layout
 * without the NULLs, and copying it is much quicker than a call to the library for each value.
 */
final class PlainValues {
    private final PrimitiveType type;
    private final ByteSink page = new ByteSink(0);
    private Statistics<?> statistics;
    private int booleans;

    PlainValues(PrimitiveType type) {
        this.type = type;
        statistics = Statistics.createStats(type);
    }

    int size() {
        return page.size();
    }

    BytesInput bytes() {
        return BytesInput.from(page.array(), 0, page.size());
    }

    Statistics<?> statistics() {
        return statistics;
    }

    void reset() {
        page.resize(0);
        booleans = 0;
        statistics = Statistics.createStats(type);
    }

    /** Appends the column's values at these places, which rise and are at least one. */
    void add(Values column, int[] places) {
        ByteBuffer data = column.data();
        int width = data.remaining() / column.size();
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> addBooleans(data, places);
            case INT32 -> addInts(data.array(), data.arrayOffset(), width, places);
            case INT64 -> addLongs(data.array(), data.arrayOffset(), width, places);
            case FLOAT -> addFloats(data, places);
            case DOUBLE -> addDoubles(data, places);
            case BINARY -> addBytes(data.array(), data.arrayOffset(), column.offsets(), places);
            case FIXED_LEN_BYTE_ARRAY -> addLongDecimals(data.array(), data.arrayOffset(), width, places);
            case INT96 -> throw new AssertionError(type);
        }
    }

    private void addBooleans(ByteBuffer data, int[] places) {
        for (int at : places) {
            int bit = booleans++ % Byte.SIZE;
            if (bit == 0) {
                page.reserve(1)[page.size()] = 0;
                page.resize(page.size() + 1);
            }
            int value = (data.get(at / Byte.SIZE) >> (at % Byte.SIZE)) & 1;
            page.array()[page.size() - 1] |= (byte) (value << bit);
            statistics.updateStats(value != 0);
        }
    }

    /** A short decimal is the first bytes of Arrow's little-endian number, here and in {@link #addLongs}. */
    private void addInts(byte[] data, int start, int width, int[] places) {
        byte[] target = page.reserve(places.length * Integer.BYTES);
        int end = page.size();
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int at : places) {
            int value = Bytes.getInt(data, start + at * width);
            Bytes.putInt(target, end, value);
            end += Integer.BYTES;
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        page.resize(end);
        statistics.updateStats(least);
        statistics.updateStats(greatest);
    }

    private void addLongs(byte[] data, int start, int width, int[] places) {
        byte[] target = page.reserve(places.length * Long.BYTES);
        int end = page.size();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int at : places) {
            long value = Bytes.word(data, start + at * width);
            Bytes.putWord(target, end, value);
            end += Long.BYTES;
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        page.resize(end);
        statistics.updateStats(least);
        statistics.updateStats(greatest);
    }

    /** The library sees each float, since it has rules for NaN and the two zeros. */
    private void addFloats(ByteBuffer data, int[] places) {
        for (int at : places) {
            int bits = data.getInt(at * Float.BYTES);
            page.putInt(bits);
            statistics.updateStats(Float.intBitsToFloat(bits));
        }
    }

    private void addDoubles(ByteBuffer data, int[] places) {
        for (int at : places) {
            long bits = data.getLong(at * Double.BYTES);
            page.putLong(bits);
            statistics.updateStats(Double.longBitsToDouble(bits));
        }
    }

    private void addBytes(byte[] data, int start, int[] offsets, int[] places) {
        page.reserve(offsets[offsets.length - 1] + places.length * Integer.BYTES);
        Extremes extremes = new Extremes(data, false);
        for (int at : places) {
            int size = offsets[at + 1] - offsets[at];
            page.putInt(size);
            page.put(data, start + offsets[at], size);
            extremes.add(start + offsets[at], size);
        }
        extremes.addTo(statistics);
    }

    /** Parquet's long decimals are big-endian, and Arrow's are little-endian. Both have whole words. */
    private void addLongDecimals(byte[] data, int start, int width, int[] places) {
        int size = type.getTypeLength();
        Extremes extremes = new Extremes(page.reserve(places.length * size + Long.BYTES), true);
        for (int at : places) {
            for (int word = size - Long.BYTES; word >= 0; word -= Long.BYTES) {
                page.putLong(Long.reverseBytes(Bytes.word(data, start + at * width + word)));
            }
            extremes.add(page.size() - size, size);
        }
        extremes.addTo(statistics);
    }
}
