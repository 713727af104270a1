package io.changewire.canal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import io.changewire.WireMessage;
import java.util.Arrays;

/**
 * Writes protobuf front to back, without the pass that generated classes make to size nested messages: a length is
 * filled in when its message ends. {@link CodedOutputStream} cannot go back, which is why this does not use it.
 */
final class ProtoWriter {
    private static final int LONGEST_VARINT = 10;

    private byte[] buffer = new byte[1024];
    private int size;

    void number(int tag, long value) {
        reserve(2 * LONGEST_VARINT);
        size = putVarint(putVarint(size, tag), value);
    }

    void flag(int tag, boolean value) {
        number(tag, value ? 1 : 0);
    }

    void bytes(int tag, byte[] source, int offset, int length) {
        number(tag, length);
        reserve(length);
        System.arraycopy(source, offset, buffer, size, length);
        size += length;
    }

    void bytes(int tag, ByteString value) {
        number(tag, value.size());
        reserve(value.size());
        value.copyTo(buffer, size);
        size += value.size();
    }

    void text(int tag, String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        bytes(tag, utf8, 0, utf8.length);
    }

    /** Starts a nested message, and returns the mark to give to {@link #end}. */
    int begin(int tag) {
        number(tag, 0);
        return size;
    }

    void end(int mark) {
        int length = size - mark;
        int extra = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
        if (extra > 0) {
            reserve(extra);
            System.arraycopy(buffer, mark, buffer, mark + extra, length);
            size += extra;
        }
        putVarint(mark - 1, length);
    }

    /** What was written, without a copy. */
    WireMessage view() {
        return WireMessage.of(buffer, 0, size);
    }

    private int putVarint(int from, long value) {
        int at = from;
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer[at++] = (byte) (rest | 0x80);
        }
        buffer[at] = (byte) rest;
        return at + 1;
    }

    private void reserve(int more) {
        if (more > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, more), 2 * size));
        }
    }
}
