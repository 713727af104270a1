package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.WireMessage;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;

/** Messages from the values of {@link MessageColumns}. */
final class SparkMessages {
    private SparkMessages() {}

    static WireMessage of(
            byte @Nullable [] value, byte @Nullable [] key, byte @Nullable [] topic, @Nullable ArrayData headers) {
        WireMessage message = WireMessage.of(value);
        if (key != null) {
            message = message.withKey(key);
        }
        if (topic != null) {
            message = message.withTopic(new String(topic, UTF_8));
        }
        for (int i = 0; headers != null && i < headers.numElements(); i++) {
            InternalRow header = headers.isNullAt(i) ? null : headers.getStruct(i, 2);
            if (header != null && !header.isNullAt(0) && !header.isNullAt(1)) {
                message = message.withHeader(header.getUTF8String(0).toString(), header.getBinary(1));
            }
        }
        return message;
    }

    /** Compares two messages that {@link #of} made. */
    static boolean areEqual(WireMessage one, WireMessage other) {
        return Arrays.equals(one.array(), other.array())
                && Arrays.equals(one.key(), other.key())
                && one.topic().equals(other.topic())
                && one.headers().size() == other.headers().size()
                && one.headers().entrySet().stream()
                        .allMatch(header ->
                                Arrays.equals(header.getValue(), other.headers().get(header.getKey())));
    }
}
