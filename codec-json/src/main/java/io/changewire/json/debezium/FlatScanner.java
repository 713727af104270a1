package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.JsonScanner;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scans JSON as one row: the whole of it, or the payload of Kafka Connect's wrapper. */
final class FlatScanner {
    private static final Grammar BARE = new Grammar();
    private static final Grammar.Member WHOLE = BARE.wholeRow();
    private static final Grammar WRAPPED = new Grammar();
    private static final Grammar.Member PAYLOAD = WRAPPED.rows("payload");
    private static final Grammar.Member SCHEMA = WRAPPED.definition("schema");
    static final ByteRun USUAL_WRAPPER = ByteRun.of("{\"schema\":{\"type\":\"struct\"");

    static {
        BARE.findTablesBy("__table");
        WRAPPED.findTablesBy("__table");
    }

    private final JsonScanner<FlatTable> bare;
    private final JsonScanner<FlatTable> wrapped;

    /** A scan and its row, which is null in a wrapper around nothing. */
    record Scanned(Scan<FlatTable> scan, @Nullable Row row) {}

    FlatScanner(Options options, CacheBudget budget) {
        bare = new JsonScanner<>(BARE, it -> new FlatTable(it, null, options, budget), budget, options);
        wrapped =
                new JsonScanner<>(WRAPPED, it -> new FlatTable(it, it.json(SCHEMA), options, budget), budget, options);
    }

    /** The result is valid until the next scan. */
    Scanned scan(WireMessage message) throws IOException {
        if (USUAL_WRAPPER.isAt(message.array(), message.offset(), message.end())) {
            Scan<FlatTable> scan = wrapped.scan(message);
            if (!scan.table().hasOtherMembers()) {
                return new Scanned(scan, scan.row(PAYLOAD));
            }
        }
        Scan<FlatTable> scan = bare.scan(message);
        // A shape takes an array of rows wherever it takes a row.
        if (message.array()[message.offset() + scan.rows(WHOLE).offset()] != '{') {
            throw new DecodeException("the message is not a JSON object");
        }
        if (!isWrapper(scan.table().names())) {
            return new Scanned(scan, scan.row(WHOLE));
        }
        scan = wrapped.scan(message);
        return new Scanned(scan, scan.row(PAYLOAD));
    }

    /** Whether an object with these members is Connect's wrapper. */
    static boolean isWrapper(List<String> names) {
        return names.size() == 2 && names.contains("schema") && names.contains("payload");
    }

    void clear() {
        bare.clear();
        wrapped.clear();
    }
}
