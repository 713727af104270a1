package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.json.io.JsonOutput;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.JsonScanner;
import io.changewire.json.scan.Table;
import io.changewire.spi.ByteRun;
import io.changewire.spi.CacheBudget;
import io.changewire.spi.connect.DebeziumMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the names of the key's fields in a message's key. The value does not tell them. */
final class KeyFields {
    private static final Grammar GRAMMAR = new Grammar();
    private static final byte[] WRAPPER_START = JsonOutput.utf8("{\"payload\":");
    private static final ByteRun USUAL_WRAPPER = ByteRun.of("{\"schema\":{");
    private static final Set<String> WRAPPER = Set.of("schema", "payload");

    static {
        GRAMMAR.rows("payload");
        GRAMMAR.definition("schema");
    }

    private record Key(List<String> fields) implements Table {}

    private final JsonScanner<Key> scanner;

    KeyFields(CacheBudget budget, Options options) {
        scanner = new JsonScanner<>(
                GRAMMAR, definition -> new Key(DebeziumMessage.keyColumns(definition.columns())), budget, options);
    }

    /** None if the key is no JSON object, as under another converter than the value's. */
    List<String> of(byte @Nullable [] key) throws IOException {
        if (key == null || key.length == 0 || key[0] != '{') {
            return List.of();
        }
        try {
            if (!USUAL_WRAPPER.isAt(key, 0, key.length)) {
                // A key without a schema is a row, which the scanner reads as a member.
                byte[] wrapped = ByteBuffer.allocate(WRAPPER_START.length + key.length + 1)
                        .put(WRAPPER_START)
                        .put(key)
                        .put((byte) '}')
                        .array();
                List<String> fields = scanner.scan(WireMessage.of(wrapped)).table().fields;
                if (fields.size() != WRAPPER.size() || !WRAPPER.containsAll(fields)) {
                    return fields;
                }
            }
            return scanner.scan(WireMessage.of(key)).table().fields;
        } catch (DecodeException e) {
            throw new DecodeException("the message's key is bad: " + e.reason());
        }
    }

    void clear() {
        scanner.clear();
    }
}
