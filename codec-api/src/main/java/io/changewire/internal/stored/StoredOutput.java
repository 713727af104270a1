package io.changewire.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.internal.bytes.ByteSink;
import java.util.List;

/** Collects the numbers and texts of the stored form. Unlike the JDK's streams, it takes no lock for each byte. */
final class StoredOutput extends ByteSink implements RowImage.Utf8Consumer<RuntimeException> {
    private static final int LONGEST_NUMBER = 10;

    StoredOutput(int capacity) {
        super(capacity);
    }

    void code(int code) {
        reserve(1)[size()] = (byte) code;
        resize(size() + 1);
    }

    void flag(boolean flag) {
        code(flag ? 1 : 0);
    }

    /** Zigzag, then seven bits a byte, low bits first. */
    void number(long value) {
        byte[] target = reserve(LONGEST_NUMBER);
        int at = size();
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            target[at++] = (byte) (rest | 0x80);
        }
        target[at] = (byte) rest;
        resize(at + 1);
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
        put(bytes, offset, length);
    }
}
