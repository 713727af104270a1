package io.changewire.json.io;

import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.flat.FlatFields;
import java.util.List;

/** Finds the fields that Debezium appends to a flattened row. They outweigh any column that is named like a member. */
final class FlatMarkers {
    private static final List<ByteRun> KEYS = FlatFields.DEBEZIUMS_SIGNS.stream()
            .map(name -> ByteRun.of('"' + name + "\":"))
            .toList();
    private static final int FARTHEST = 1024;

    private FlatMarkers() {}

    static boolean isMarker(String name) {
        return FlatFields.DEBEZIUMS_SIGNS.contains(name);
    }

    /** Whether a marker is among the scalar members with which the message ends. */
    static boolean endWithOne(WireMessage message) {
        byte[] bytes = message.array();
        int first = Math.max(message.offset(), message.end() - FARTHEST);
        int at = message.end() - 1;
        while (at > first && Character.isWhitespace(bytes[at])) {
            at--;
        }
        for (at -= 2; at > first && bytes[at] != '}' && bytes[at + 1] != '}'; at--) {
            if (bytes[at] == '"' && bytes[at + 1] == '_') {
                for (ByteRun key : KEYS) {
                    if (key.isAt(bytes, at, message.end())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
