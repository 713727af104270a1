package io.changewire.json.scan;

import io.changewire.WireMessage;

/**
 * Gives a message an array in which it starts at 0, and is followed by a byte that UTF-8 never holds and then by room.
 * So a matcher can read whole words anywhere, and stops at the end without asking where that is. The copy costs less
 * than those checks.
 */
final class MessageBuffer {
    // More than a matcher reads ahead: a key, and two words of digits on each side of a point.
    private static final int ROOM = 80;
    private static final byte STOP = (byte) 0xFF;
    private static final int LARGEST_KEPT = 1 << 18;

    private byte[] kept = new byte[1 << 12];

    /** A copy of other bytes, laid out like a message. */
    static byte[] copyOf(byte[] json, int offset, int length) {
        byte[] copy = new byte[length + ROOM];
        System.arraycopy(json, offset, copy, 0, length);
        return stopped(copy, length);
    }

    /** A copy of the message, which the next one may overwrite. */
    byte[] load(WireMessage message) {
        int needed = message.length() + ROOM;
        if (needed > kept.length && needed <= LARGEST_KEPT) {
            kept = new byte[Math.min(2 * needed, LARGEST_KEPT)];
        }
        byte[] bytes = needed <= kept.length ? kept : new byte[needed];
        return restore(message, bytes);
    }

    /** Copies the message into the array that {@link #load} gave for it. */
    static byte[] restore(WireMessage message, byte[] bytes) {
        System.arraycopy(message.array(), message.offset(), bytes, 0, message.length());
        return stopped(bytes, message.length());
    }

    private static byte[] stopped(byte[] bytes, int length) {
        bytes[length] = STOP;
        // This ends a string that is cut, which then holds the stop byte and so is refused.
        bytes[length + 1] = '"';
        return bytes;
    }
}
