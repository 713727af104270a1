package io.changewire.cli.export.parquet;

import io.changewire.internal.bytes.Bytes;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/** Finds the least and the greatest of some strings of bytes in an array, which has a word to spare after the last. */
final class Extremes {
    private final byte[] bytes;
    private final long flip;
    private final Kept least = new Kept(Long.MAX_VALUE);
    private final Kept greatest = new Kept(Long.MIN_VALUE);

    /** Signed strings are big-endian numbers of one length. Others are ordered by their unsigned bytes. */
    Extremes(byte[] bytes, boolean signed) {
        this.bytes = bytes;
        flip = signed ? 0 : Long.MIN_VALUE;
    }

    void add(int start, int length) {
        // The first eight bytes, as a number in the strings' order, rule out most strings.
        long word = Bytes.word(bytes, start);
        long head = Long.reverseBytes(length < Long.BYTES ? word & Bytes.firstBytes(length) : word) ^ flip;
        if (head <= least.head && (head < least.head || least.length < 0 || least.compareTo(start, length) > 0)) {
            least.set(head, start, length);
        }
        if (head >= greatest.head
                && (head > greatest.head || greatest.length < 0 || greatest.compareTo(start, length) < 0)) {
            greatest.set(head, start, length);
        }
    }

    /** The statistics copy a value that is "reused". */
    void addTo(Statistics<?> statistics) {
        statistics.updateStats(Binary.fromReusedByteArray(bytes, least.start, least.length));
        statistics.updateStats(Binary.fromReusedByteArray(bytes, greatest.start, greatest.length));
    }

    private final class Kept {
        long head;
        int start;
        /** Negative until there is a string. */
        int length = -1;

        Kept(long head) {
            this.head = head;
        }

        /** Compares with a string that has the same head. */
        int compareTo(int otherStart, int otherLength) {
            return length <= Long.BYTES || otherLength <= Long.BYTES
                    ? length - otherLength
                    : Arrays.compareUnsigned(
                            bytes,
                            start + Long.BYTES,
                            start + length,
                            bytes,
                            otherStart + Long.BYTES,
                            otherStart + otherLength);
        }

        void set(long newHead, int newStart, int newLength) {
            head = newHead;
            start = newStart;
            length = newLength;
        }
    }
}
