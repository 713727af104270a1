package io.changewire;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One message as a queue carries it: a value, and perhaps a key, a topic and headers.
 *
 * <p>It is a view, and copies none of the arrays. They must not change while a decoder is reading it; afterwards
 * they are the caller's again.
 */
public final class WireMessage {
    private static final byte[] EMPTY = {};

    private final byte[] array;
    private final int offset;
    private final int length;
    private final byte @Nullable [] key;
    private final String topic;
    private final Map<String, byte[]> headers;

    private WireMessage(
            byte[] array, int offset, int length, byte @Nullable [] key, String topic, Map<String, byte[]> headers) {
        this.array = array;
        this.offset = offset;
        this.length = length;
        this.key = key;
        this.topic = topic;
        this.headers = headers;
    }

    /** A message with this value. Null and the empty array are tombstones. */
    public static WireMessage of(byte @Nullable [] value) {
        return value == null ? of(EMPTY, 0, 0) : of(value, 0, value.length);
    }

    /** A message whose value is a slice of an array. */
    public static WireMessage of(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        return new WireMessage(array, offset, length, null, "", Map.of());
    }

    public WireMessage withKey(byte @Nullable [] key) {
        return new WireMessage(array, offset, length, key, topic, headers);
    }

    public WireMessage withTopic(String topic) {
        return new WireMessage(array, offset, length, key, requireNonNull(topic, "topic"), headers);
    }

    /** This message with a header. Of headers with the same name, the last one counts. */
    public WireMessage withHeader(String name, byte[] value) {
        Map<String, byte[]> more = new LinkedHashMap<>(headers);
        more.put(name, requireNonNull(value, "value"));
        return new WireMessage(array, offset, length, key, topic, Collections.unmodifiableMap(more));
    }

    /** The array that holds the value, from {@link #offset()} to {@link #end()}. */
    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** The index in {@link #array()} just past the value. */
    public int end() {
        return offset + length;
    }

    /** A copy of the value. */
    public byte[] toByteArray() {
        return Arrays.copyOfRange(array, offset, end());
    }

    /** This message in an array of its own, since a span cannot point beyond the first gigabyte of one. */
    WireMessage compacted() {
        return new WireMessage(toByteArray(), 0, length, key, topic, headers);
    }

    public byte @Nullable [] key() {
        return key;
    }

    /** The topic, or empty if unknown. */
    public String topic() {
        return topic;
    }

    public Map<String, byte[]> headers() {
        return headers;
    }

    /** Sizes and names only: the bytes hold row values. */
    @Override
    public String toString() {
        return "WireMessage[" + length + " bytes, key=" + (key == null ? "none" : key.length + " bytes") + ", topic="
                + topic + ", headers=" + headers.keySet() + "]";
    }
}
