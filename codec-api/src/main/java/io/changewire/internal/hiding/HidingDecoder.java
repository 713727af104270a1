package io.changewire.internal.hiding;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.Limits;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellBuffer;
import io.changewire.internal.table.TableFacts;
import io.changewire.internal.table.TableFilter;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the values of {@link HiddenColumns} out of the events of any provider's decoder. */
public final class HidingDecoder implements MessageDecoder {
    private final MessageDecoder decoder;
    private final HiddenColumns hidden;
    private final TableFacts facts;
    private final TableFilter filter;
    private final DdlScreen ddl;
    private final @Nullable ValueHasher hasher;
    private final Renames renames;
    private final CellBuffer buffer = new CellBuffer();

    // By identity: equal schemas can have different readers.
    private final BoundedCache<RowSchema, HiddenRows> bySchema;

    public HidingDecoder(MessageDecoder decoder, HiddenColumns hidden, Options options) {
        this.decoder = decoder;
        this.hidden = hidden;
        facts = new TableFacts(options);
        filter = TableFilter.of(options);
        ddl = new DdlScreen(hidden);
        hasher = options.find(HiddenColumns.KEY).map(ValueHasher::new).orElse(null);
        renames = new Renames(hidden, filter);
        bySchema = BoundedCache.byIdentity(
                options.get(Limits.CACHE_BYTES),
                (schema, unused) -> 512 + 4L * CacheBudget.COLUMN_BYTES * schema.size());
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The rows of one log event share their source, and go on sharing it.
    public List<ChangeEvent> decode(WireMessage message) throws IOException {
        List<ChangeEvent> decoded = decoder.decode(message);
        List<ChangeEvent> events = new ArrayList<>(decoded.size());
        Source last = null;
        Source screened = Source.UNKNOWN;
        for (ChangeEvent event : decoded) {
            // Hashing can fail, and an unwanted table must not stop the stream.
            if (filter.keeps(event)) {
                screened = event.source() == last ? screened : SafeExtras.screen(event.source());
                last = event.source();
                events.add(hide(event, screened));
            }
        }
        return events;
    }

    private ChangeEvent hide(ChangeEvent event, Source source) {
        return switch (event.kind()) {
            case ROW ->
                rowsOf((RowChange) event).hide((RowChange) event).source(source).build();
            case SCHEMA_CHANGE -> {
                SchemaChange change = (SchemaChange) event;
                renames.check(change);
                String sql = ddl.screen(change.sql(), event.table());
                Source linked = ddl.noteForeignKeys(change.sql(), event.table(), source);
                yield new SchemaChange(change.type(), event.table(), sql, ddl.noteHidden(sql, event.table(), linked));
            }
            case TRUNCATE -> new Truncate(event.table(), ddl.screen(((Truncate) event).sql(), event.table()), source);
            // Through a view, a trigger or a routine, a statement on any table can carry a hidden value.
            case STATEMENT -> new Statement(event.table(), "", ((Statement) event).rowsMissing(), source);
            case TRANSACTION -> {
                TransactionMark mark = (TransactionMark) event;
                yield new TransactionMark(mark.type(), mark.id(), source);
            }
            case HEARTBEAT -> new Heartbeat(source);
        };
    }

    private HiddenRows rowsOf(RowChange change) {
        RowSchema schema = change.schema();
        HiddenRows rows = bySchema.find(schema);
        if (rows == null) {
            hidden.checkSpelling(schema);
            rows = bySchema.put(schema, new HiddenRows(schema, hidden, facts, hasher, buffer));
        }
        // Other images can be minimal, and so lack a column that the table has.
        if (change.operation() == Operation.INSERT && rows.isFirstInsert()) {
            hidden.reportMissingFrom(schema);
        }
        return rows;
    }
}
