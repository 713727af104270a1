package io.changewire.internal.hiding;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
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
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellBuffer;
import io.changewire.internal.table.TableFacts;
import io.changewire.internal.table.TableFilter;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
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
    private final CacheBudget budget;
    private final CellBuffer buffer = new CellBuffer();

    // By identity: equal schemas can have different readers.
    private final IdentityHashMap<RowSchema, HiddenRows> bySchema = new IdentityHashMap<>();

    public HidingDecoder(MessageDecoder decoder, HiddenColumns hidden, Options options) {
        this.decoder = decoder;
        this.hidden = hidden;
        facts = new TableFacts(options);
        filter = TableFilter.of(options);
        ddl = new DdlScreen(hidden);
        hasher = options.find(HiddenColumns.KEY).map(ValueHasher::new).orElse(null);
        budget = new CacheBudget(options);
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) throws IOException {
        if (budget.resetIfSpent()) {
            bySchema.clear();
        }
        List<ChangeEvent> events = new ArrayList<>();
        // The rows of one log event share their source, and go on sharing it.
        IdentityHashMap<Source, Source> sources = new IdentityHashMap<>(1);
        for (ChangeEvent event : decoder.decode(message)) {
            // Hashing can fail, and an unwanted table must not stop the stream.
            if (filter.keeps(event)) {
                events.add(hide(event, sources.computeIfAbsent(event.source(), SafeExtras::screen)));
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
                String sql = ddl.screen(change.sql(), event.table());
                yield new SchemaChange(change.type(), event.table(), sql, ddl.noteHidden(sql, event.table(), source));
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
        HiddenRows rows = bySchema.get(schema);
        if (rows == null) {
            budget.charge(512 + 4L * CacheBudget.COLUMN_BYTES * schema.size());
            rows = new HiddenRows(schema, hidden, facts, hasher, buffer);
            bySchema.put(schema, rows);
        }
        // Other images can be minimal, and so lack a column that the table has.
        if (change.operation() == Operation.INSERT && rows.isFirstInsert()) {
            hidden.reportMissingFrom(schema);
        }
        return rows;
    }
}
