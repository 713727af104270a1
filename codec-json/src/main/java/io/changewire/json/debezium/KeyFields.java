package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.connect.DebeziumMessage;
import io.changewire.json.io.JsonOutput;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.JsonScanner;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the names of the key's fields in a message's key. The value does not tell them. */
final class KeyFields {
    private static final Grammar GRAMMAR = new Grammar();
    private static final byte[] WRAPPER_START = JsonOutput.utf8("{\"payload\":");
    private static final Grammar.Member PAYLOAD = GRAMMAR.rows("payload");

    static {
        GRAMMAR.definition("schema");
    }

    private record Key(List<String> written, List<String> columns) implements Table {}

    private final JsonScanner<Key> scanner;

    KeyFields(CacheBudget budget, Options options) {
        scanner = new JsonScanner<>(
                GRAMMAR,
                definition -> new Key(definition.columns(), DebeziumMessage.keyColumns(definition.columns())),
                budget,
                options);
    }

    /** None if the key is no JSON object, as under another converter than the value's. */
    List<String> of(byte @Nullable [] key, List<String> rowFields) throws IOException {
        if (key == null || key.length == 0 || key[0] != '{') {
            return List.of();
        }
        try {
            if (!FlatScanner.USUAL_WRAPPER.isAt(key, 0, key.length)) {
                // A key without a schema is a row, which the scanner reads as a member.
                byte[] wrapped = ByteBuffer.allocate(WRAPPER_START.length + key.length + 1)
                        .put(WRAPPER_START)
                        .put(key)
                        .put((byte) '}')
                        .array();
                Scan<Key> scan = scanner.scan(WireMessage.of(wrapped));
                if (!FlatScanner.isWrapper(scan.table().written)) {
                    return columns(scan, rowFields);
                }
                // The converter wraps a key of one bare value too, which names no column.
                if (!(JsonTree.members(JsonTree.parse(key, 0, key.length)).get("payload") instanceof Map)) {
                    return List.of();
                }
            }
            return columns(scanner.scan(WireMessage.of(key)), rowFields);
        } catch (DecodeException e) {
            throw new DecodeException("the message's key is bad: " + e.reason());
        }
    }

    private static List<String> columns(Scan<Key> scan, List<String> rowFields) {
        Key key = scan.table();
        Row row = scan.row(PAYLOAD);
        return row != null && key.columns.size() == key.written.size() && row.endsInString()
                ? DebeziumMessage.withoutRouterField(key.columns, rowFields::contains)
                : key.columns;
    }

    void clear() {
        scanner.clear();
    }
}
