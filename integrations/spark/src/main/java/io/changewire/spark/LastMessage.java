package io.changewire.spark;

import io.changewire.WireMessage;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.ArrayData;

/** A message and its rows, for when Spark's optimizer has copied a call, into a filter for instance. */
record LastMessage(WireMessage message, ArrayData rows) {
    /** Takes a copy, since whatever gave Spark the bytes may use its buffers again. */
    static LastMessage of(WireMessage message, ArrayData rows) {
        byte[] key = message.key();
        WireMessage copy = WireMessage.of(message.toByteArray()).withTopic(message.topic());
        if (key != null) {
            copy = copy.withKey(key.clone());
        }
        for (Map.Entry<String, byte[]> header : message.headers().entrySet()) {
            copy = copy.withHeader(header.getKey(), header.getValue().clone());
        }
        return new LastMessage(copy, rows);
    }

    /** Whether a message that fills its array is the same as this one. */
    boolean is(WireMessage other) {
        return Arrays.equals(message.array(), other.array())
                && Arrays.equals(message.key(), other.key())
                && message.topic().equals(other.topic())
                && haveSameHeaders(message.headers(), other.headers());
    }

    private static boolean haveSameHeaders(Map<String, byte[]> some, Map<String, byte[]> others) {
        return some.size() == others.size()
                && some.keySet().stream().allMatch(name -> Arrays.equals(some.get(name), others.get(name)));
    }
}
