package io.changewire.cli.export.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.jspecify.annotations.Nullable;

/** A page's definition or repetition levels. Most pages have one level throughout, which needs no call for each entry. */
final class Levels {
    private static final int FIRST_CAPACITY = 64;
    private static final int MOST_CAPACITY = 1 << 20;

    private final int bits;
    private int runLevel;
    private int runLength;
    /** Null while all the levels are that run. */
    private @Nullable RunLengthBitPackingHybridEncoder encoder;

    Levels(int greatest) {
        bits = BytesUtils.getWidthFromMaxInt(greatest);
    }

    void add(int[] levels) throws IOException {
        int count = levels.length;
        if (bits == 0 || count == 0) {
            return;
        }
        if (encoder == null) {
            if ((runLength == 0 || levels[0] == runLevel) && Arrays.equals(levels, 1, count, levels, 0, count - 1)) {
                runLevel = levels[0];
                runLength += count;
                return;
            }
            encoder = new RunLengthBitPackingHybridEncoder(
                    bits, FIRST_CAPACITY, MOST_CAPACITY, HeapByteBufferAllocator.getInstance());
            for (; runLength > 0; runLength--) {
                encoder.writeInt(runLevel);
            }
        }
        for (int level : levels) {
            encoder.writeInt(level);
        }
    }

    /** The levels in Parquet's RLE encoding, after their length. The next ones are another page's. */
    BytesInput take() throws IOException {
        if (bits == 0) {
            return BytesInput.empty();
        }
        BytesInput encoded = encoder == null ? run() : encoder.toBytes();
        encoder = null;
        runLength = 0;
        return BytesInput.concat(BytesInput.fromInt(Math.toIntExact(encoded.size())), encoded);
    }

    private BytesInput run() throws IOException {
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        BytesUtils.writeUnsignedVarInt(runLength << 1, run);
        BytesUtils.writeIntLittleEndianPaddedOnBitWidth(run, runLevel, bits);
        return BytesInput.from(run.toByteArray());
    }
}
