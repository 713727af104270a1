package io.changewire.internal.mysql;

import io.changewire.DecodeException;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import java.util.Arrays;

/** Binary and geometry values, which Canal writes as one character, U+0000 to U+00FF, for each byte. */
final class BinaryReader extends CellReader {
    private final MySqlType type;

    BinaryReader(MySqlType type) {
        this.type = type;
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return type.pad(bytesOf(bytes, cell));
    }

    @Override
    public boolean copyBinary(byte[] bytes, long cell, ByteSink target) {
        int end = narrow(bytes, cell, target.reserve(Cells.length(cell)), target.size());
        boolean isWhole = end - target.size() >= type.paddedLength();
        if (isWhole) {
            target.resize(end);
        }
        return isWhole;
    }

    /** The bytes that a span's characters stand for. */
    static byte[] bytesOf(byte[] utf8, long cell) {
        byte[] value = new byte[Cells.length(cell)];
        int size = narrow(utf8, cell, value, 0);
        if (size < 0) {
            throw new DecodeException("a binary value holds a character above U+00FF")
                    .advise("its producer has already damaged it");
        }
        return size == value.length ? value : Arrays.copyOf(value, size);
    }

    /** Writes a byte for each of a span's characters, and returns where they end; -1 if a character is no byte. */
    static int narrow(byte[] utf8, long cell, byte[] target, int from) {
        int to = from;
        int at = Cells.offset(cell);
        int end = Cells.end(cell);
        for (; at <= end - Long.BYTES && (Bytes.word(utf8, at) & Bytes.HIGH_BITS) == 0; at += Long.BYTES) {
            Bytes.copyWord(utf8, at, target, to);
            to += Long.BYTES;
        }
        // Whether a byte of a hash takes one byte or two is a coin's toss, so nothing here branches on it.
        int faults = 0;
        while (at < end) {
            int first = utf8[at];
            int isWide = first >> 31;
            int second = utf8[Math.min(at + 1, end - 1)];
            faults |= isWide & (((first & 0xFE) ^ 0xC2) | ((second & 0xC0) ^ 0x80));
            target[to++] = (byte) ((first & ~isWide) | ((first << 6 | (second & 0x3F)) & isWide));
            at += 1 - isWide;
        }
        return faults == 0 ? to : -1;
    }
}
