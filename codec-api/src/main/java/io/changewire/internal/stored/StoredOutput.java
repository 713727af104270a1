package io.changewire.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.internal.cell.Cells;
import java.util.Arrays;
import java.util.List;

/** Collects the numbers and texts of the stored form. Unlike the JDK's streams, it takes no lock for each byte. */
final class StoredOutput implements RowImage.Utf8Consumer<RuntimeException> {
    private static final int LONGEST_NUMBER = 10;
    private static final int SPARE_BYTES = 256;

    private byte[] buffer;
    private int size;

    StoredOutput(int capacity) {
        this(new byte[capacity], 0);
    }

    private StoredOutput(byte[] buffer, int size) {
        this.buffer = buffer;
        this.size = size;
    }

    /** What was written earlier. The array is not copied. */
    static StoredOutput holding(byte[] form) {
        return new StoredOutput(form, form.length);
    }

    /** The array whose first {@link #size()} bytes have been written. */
    byte[] array() {
        return buffer;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    void code(int code) {
        reserve(1);
        buffer[size++] = (byte) code;
    }

    void flag(boolean flag) {
        code(flag ? 1 : 0);
    }

    /** Zigzag, then seven bits a byte, low bits first. */
    void number(long value) {
        reserve(LONGEST_NUMBER);
        byte[] target = buffer;
        int at = size;
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            target[at++] = (byte) (rest | 0x80);
        }
        target[at] = (byte) rest;
        size = at + 1;
    }

    void text(String text) {
        bytes(text.getBytes(UTF_8));
    }

    void texts(List<String> texts) {
        number(texts.size());
        texts.forEach(this::text);
    }

    void table(TableId table) {
        text(table.database());
        text(table.schema());
        text(table.name());
    }

    void bytes(byte[] bytes) {
        accept(bytes, 0, bytes.length);
    }

    /** Writes the length, and then the bytes. */
    @Override
    public void accept(byte[] bytes, int offset, int length) {
        number(length);
        reserve(length);
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
    }

    private void reserve(int room) {
        if (room > buffer.length - size) {
            if (room > Cells.MAX_BYTES - size) {
                throw new IllegalArgumentException(
                        "An event of more than " + Cells.MAX_BYTES + " bytes cannot be stored");
            }
            buffer = Arrays.copyOf(buffer, Math.min(size + room + size / 2 + SPARE_BYTES, Cells.MAX_BYTES));
        }
    }
}
