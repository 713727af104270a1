package io.changewire.json.debezium;

import static java.util.Objects.requireNonNullElse;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.flat.FlatRows;
import io.changewire.internal.framing.SchemaIdPrefix;
import io.changewire.internal.guard.GuardedDecoder;
import io.changewire.json.scan.Row;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds flattened rows to a decoder of envelopes. No message is both, so it tries first the kind that came last, and
 * a stream of envelopes pays nothing.
 */
public final class FlatJsonDecoder implements MessageDecoder {
    private final MessageDecoder envelopes;
    private final boolean deletesByTombstone;
    private final CacheBudget budget;
    private final FlatScanner values;
    private final FlatScanner tombstoneKeys;
    private final KeyFields keys;
    private boolean expectsFlat;

    public FlatJsonDecoder(MessageDecoder envelopes, Options options) {
        this.envelopes = envelopes;
        deletesByTombstone = FlatOptions.deletesByTombstone(options);
        budget = new CacheBudget(options);
        values = new FlatScanner(options, budget);
        tombstoneKeys = new FlatScanner(options, budget);
        keys = new KeyFields(budget, options);
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) throws IOException {
        if (expectsFlat || deletesByTombstone) {
            List<ChangeEvent> flat = flattened(message);
            return flat != null ? flat : envelopes.decode(message);
        }
        List<ChangeEvent> events;
        try {
            events = envelopes.decode(message);
        } catch (DecodeException e) {
            List<ChangeEvent> flat = flattened(message);
            if (flat == null) {
                throw e;
            }
            return flat;
        }
        // A row with a column such as op or status can pass for a message without images.
        boolean hasImages = events.isEmpty()
                || (events.get(0) instanceof RowChange change && change.row().size() > 0);
        return hasImages ? events : requireNonNullElse(flattened(message), events);
    }

    /** Null for a message that is no flattened row. */
    private @Nullable List<ChangeEvent> flattened(WireMessage message) throws IOException {
        expectsFlat = false;
        try {
            return deletesByTombstone && GuardedDecoder.isTombstone(message)
                    ? delete(message)
                    : row(SchemaIdPrefix.removeFrom(message));
        } catch (DecodeException e) {
            throw e.at(0);
        } finally {
            if (budget.resetIfSpent()) {
                values.clear();
                tombstoneKeys.clear();
                keys.clear();
            }
        }
    }

    private @Nullable List<ChangeEvent> row(WireMessage message) throws IOException {
        FlatScanner.Scanned value;
        try {
            value = values.scan(message);
        } catch (DecodeException e) {
            return null; // The decoder of envelopes reports the fault.
        }
        FlatTable table = value.scan().table();
        Row row = value.row();
        if (row == null) {
            // The converter wraps a tombstone too. The one that follows an envelope's delete has its schema.
            return deletesByTombstone && !table.schemaName().endsWith("Envelope") ? delete(message) : null;
        }
        FlatRows rows = table.asRows();
        if (rows == null) {
            return null;
        }
        expectsFlat = true;
        List<String> key = keys.of(message.key(), table.names());
        return List.of(rows.toEvent(table.record(value.scan(), row), key, message.topic()));
    }

    private List<ChangeEvent> delete(WireMessage tombstone) throws IOException {
        byte[] bytes = tombstone.key();
        if (bytes == null) {
            throw FlatRows.unusableKey("this one has no key");
        }
        FlatScanner.Scanned key;
        try {
            key = tombstoneKeys.scan(SchemaIdPrefix.removeFrom(WireMessage.of(bytes)));
        } catch (DecodeException e) {
            throw FlatRows.unusableKey("its key is bad: " + e.reason());
        }
        Row row = key.row();
        if (row == null || row.isEmpty()) {
            throw FlatRows.unusableKey("its key has no columns");
        }
        FlatTable table = key.scan().table();
        FlatRows rows = table.asKeys();
        return List.of(rows.toDelete(table.record(key.scan(), row), tombstone.topic()));
    }
}
