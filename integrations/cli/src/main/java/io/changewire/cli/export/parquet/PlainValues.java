package io.changewire.cli.export.parquet;

import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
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
    private final ByteSink scratch;
    private Statistics<?> statistics;
    private int booleans;

    /** Columns can share the scratch space, which holds nothing between calls. */
    PlainValues(PrimitiveType type, ByteSink scratch) {
        this.type = type;
        this.scratch = scratch;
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

    /** Appends the vector's values at these places, which rise and are at least one. */
    void add(FieldVector vector, int[] places) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> addBooleans((BitVector) vector, places);
            case INT32 -> addInts((BaseFixedWidthVector) vector, places);
            case INT64 -> addLongs((BaseFixedWidthVector) vector, places);
            case FLOAT -> addFloats(vector.getDataBuffer(), places);
            case DOUBLE -> addDoubles(vector.getDataBuffer(), places);
            case BINARY -> addBytes(vector, places);
            case FIXED_LEN_BYTE_ARRAY -> addFixed((BaseFixedWidthVector) vector, places);
            case INT96 -> throw new AssertionError(type);
        }
    }

    private void addBooleans(BitVector vector, int[] places) {
        for (int at : places) {
            int bit = booleans++ % Byte.SIZE;
            if (bit == 0) {
                page.reserve(1)[page.size()] = 0;
                page.resize(page.size() + 1);
            }
            page.array()[page.size() - 1] |= (byte) (vector.get(at) << bit);
            statistics.updateStats(vector.get(at) != 0);
        }
    }

    /** A short decimal is the first bytes of its vector's little-endian number, here and in {@link #addLongs}. */
    private void addInts(BaseFixedWidthVector vector, int[] places) {
        int width = vector.getTypeWidth();
        byte[] data = copy(vector.getDataBuffer(), (last(places) + 1) * width);
        // Flipping the first bit gives unsigned numbers the order of signed ones.
        int flip = isUnsigned(vector) ? Integer.MIN_VALUE : 0;
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int at : places) {
            int value = width < Integer.BYTES
                    ? (int) ((BaseIntVector) vector).getValueAsLong(at)
                    : Bytes.getInt(data, at * width);
            page.putInt(value);
            least = Math.min(least, value ^ flip);
            greatest = Math.max(greatest, value ^ flip);
        }
        statistics.updateStats(least ^ flip);
        statistics.updateStats(greatest ^ flip);
    }

    private void addLongs(BaseFixedWidthVector vector, int[] places) {
        int width = vector.getTypeWidth();
        byte[] data = copy(vector.getDataBuffer(), (last(places) + 1) * width);
        long flip = isUnsigned(vector) ? Long.MIN_VALUE : 0;
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int at : places) {
            long value = Bytes.word(data, at * width);
            page.putLong(value);
            least = Math.min(least, value ^ flip);
            greatest = Math.max(greatest, value ^ flip);
        }
        statistics.updateStats(least ^ flip);
        statistics.updateStats(greatest ^ flip);
    }

    private static boolean isUnsigned(FieldVector vector) {
        return vector.getField().getType() instanceof ArrowType.Int integer && !integer.getIsSigned();
    }

    /** The library sees each float, since it has rules for NaN and the two zeros. */
    private void addFloats(ArrowBuf data, int[] places) {
        for (int at : places) {
            int bits = data.getInt((long) at * Float.BYTES);
            page.putInt(bits);
            statistics.updateStats(Float.intBitsToFloat(bits));
        }
    }

    private void addDoubles(ArrowBuf data, int[] places) {
        for (int at : places) {
            long bits = data.getLong((long) at * Double.BYTES);
            page.putLong(bits);
            statistics.updateStats(Double.longBitsToDouble(bits));
        }
    }

    private void addBytes(FieldVector vector, int[] places) {
        int[] offsets = new int[last(places) + 2];
        vector.getOffsetBuffer()
                .nioBuffer(0, offsets.length * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .get(offsets);
        int length = offsets[offsets.length - 1];
        byte[] data = copy(vector.getDataBuffer(), length);
        page.reserve(length + places.length * Integer.BYTES);
        Extremes extremes = new Extremes(data, false);
        for (int at : places) {
            int size = offsets[at + 1] - offsets[at];
            page.putInt(size);
            page.put(data, offsets[at], size);
            extremes.add(offsets[at], size);
        }
        extremes.addTo(statistics);
    }

    /** Parquet's long decimals are big-endian, and Arrow's are little-endian. Both have whole words. */
    private void addFixed(BaseFixedWidthVector vector, int[] places) {
        boolean isDecimal = !(vector instanceof FixedSizeBinaryVector);
        int width = vector.getTypeWidth();
        int size = type.getTypeLength();
        byte[] data = copy(vector.getDataBuffer(), (last(places) + 1) * width);
        Extremes extremes = new Extremes(page.reserve(places.length * size + Long.BYTES), isDecimal);
        for (int at : places) {
            if (isDecimal) {
                for (int word = size - Long.BYTES; word >= 0; word -= Long.BYTES) {
                    page.putLong(Long.reverseBytes(Bytes.word(data, at * width + word)));
                }
            } else {
                page.put(data, at * width, size);
            }
            extremes.add(page.size() - size, size);
        }
        extremes.addTo(statistics);
    }

    private static int last(int[] places) {
        return places[places.length - 1];
    }

    /** The buffer's first bytes, in an array that has a word to spare. Arrow checks each read of a buffer at length. */
    private byte[] copy(ArrowBuf buffer, int length) {
        byte[] copy = scratch.reserve(length + Long.BYTES);
        buffer.getBytes(0, copy, 0, length);
        return copy;
    }
}
