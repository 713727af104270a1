package io.changewire.internal.framing;

import io.changewire.WireMessage;
import java.util.Arrays;

/** The zero and the schema's id that Confluent's JSON Schema converter writes before the JSON. */
public final class SchemaIdPrefix {
    private static final int LENGTH = 1 + Integer.BYTES;

    private SchemaIdPrefix() {}

    /** The message without the prefix, in its value and its key; the same instance if its value has none. */
    public static WireMessage removeFrom(WireMessage message) {
        if (!isAt(message.array(), message.offset(), message.length())) {
            return message;
        }
        byte[] key = message.key();
        return WireMessage.of(message.array(), message.offset() + LENGTH, message.length() - LENGTH)
                .withKey(key != null && isAt(key, 0, key.length) ? Arrays.copyOfRange(key, LENGTH, key.length) : key)
                .withTopic(message.topic());
    }

    /** Whether the message is the prefix and a whole object. Avro has the same prefix, and few of its data look so. */
    public static boolean precedesObject(WireMessage message) {
        return isAt(message.array(), message.offset(), message.length()) && message.array()[message.end() - 1] == '}';
    }

    private static boolean isAt(byte[] bytes, int offset, int length) {
        return length > LENGTH + 1
                && bytes[offset] == 0
                && bytes[offset + LENGTH] == '{'
                && bytes[offset + LENGTH + 1] == '"';
    }
}
