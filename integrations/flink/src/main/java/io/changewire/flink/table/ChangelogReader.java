package io.changewire.flink.table;

import static io.changewire.sql.DeclaredColumns.isLogged;
import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import io.changewire.flink.row.FlatColumns;
import io.changewire.flink.row.RowConverter;
import io.changewire.flink.task.Skips;
import io.changewire.flink.task.Task;
import io.changewire.spi.SchemaCache;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** Turns messages into a table's changelog. For one thread. */
final class ChangelogReader {
    private final ReadSettings settings;
    private final ChangeDecoder decoder;
    private final Skips skips;
    private final ChangelogGuard guard;
    private final RowConverter converter;
    private final DeclaredColumns key;
    private final boolean producesKey;
    private final List<Metadata> metadata;
    private final SchemaCache<FlatColumns> flatColumns;

    ChangelogReader(ReadPlan plan, Task task) {
        settings = plan.settings();
        decoder = settings.events().decoder().newDecoder(task.loader());
        skips = new Skips(settings.events().onError(), task);
        guard = new ChangelogGuard(settings.guardOptions(), table -> FirstTables.claim(plan.source(), table));
        metadata = plan.metadata();
        converter = new RowConverter(plan.columns(), metadata.size(), settings.missingColumns());
        key = new DeclaredColumns(settings.primaryKey(), settings.missingColumns());
        producesKey = plan.columns().getFieldNames().containsAll(settings.primaryKey());
        Options options = settings.events().parsed(task);
        flatColumns = new SchemaCache<>(schema -> new FlatColumns(schema, options));
    }

    /** All of a message's rows. Nothing is emitted meanwhile, so skipping can hide no failure downstream. */
    List<RowData> read(WireMessage message) {
        List<ChangeEvent> events = skips.decode(decoder, message);
        List<RowData> rows = new ArrayList<>(events.size() + 1);
        for (int i = 0; i < events.size(); i++) {
            ChangeEvent event = events.get(i);
            guard.check(event);
            if (event instanceof RowChange change) {
                int first = rows.size();
                try {
                    convert(change, rows);
                    addMetadata(change, rows, first);
                } catch (DecodeException e) {
                    // Half of an update would be worse than none.
                    rows.subList(first, rows.size()).clear();
                    skips.skipRow(e);
                }
            }
        }
        return rows;
    }

    private void convert(RowChange change, List<RowData> rows) {
        if (change.operation() == Operation.INSERT) {
            rows.add(converter.convert(RowKind.INSERT, change.row(), null));
            return;
        }
        switch (settings.mode()) {
            case ALL -> retract(change, rows);
            case UPSERT -> upsert(change, rows);
            case APPEND -> rows.add(converter.convert(RowKind.INSERT, change.row(), change.before()));
        }
    }

    private void retract(RowChange change, List<RowData> rows) {
        boolean isDelete = change.operation() == Operation.DELETE;
        RowImage before = change.before();
        if (before != null && !converter.isPartial(before)) {
            GenericRowData old = converter.convert(isDelete ? RowKind.DELETE : RowKind.UPDATE_BEFORE, before, null);
            rows.add(old);
            if (!isDelete) {
                rows.add(converter.convertAfter(change, old));
            }
            return;
        }
        if (!settings.ignoreMissingBefore()) {
            throw new ChangelogException(
                    (isDelete ? "a delete from " : "an update of ") + change.table()
                            + " lacks the before-image that its retraction needs",
                    "log full rows, or declare a PRIMARY KEY and use changelog-mode=upsert,"
                            + " or set ignore-missing-before=true to keep the old row");
        }
        if (!isDelete) {
            rows.add(converter.convert(RowKind.UPDATE_AFTER, change.row(), before));
        }
    }

    private void upsert(RowChange change, List<RowData> rows) {
        RowImage before = change.before();
        boolean isDelete = change.operation() == Operation.DELETE;
        boolean removesOldKey = before != null && (isDelete || changesKey(change, before));
        if (removesOldKey) {
            rows.add(converter.convertDelete(requireNonNull(before)));
        }
        if (!isDelete) {
            rows.add(converter.convert(removesOldKey ? RowKind.INSERT : RowKind.UPDATE_AFTER, change.row(), before));
        }
    }

    private boolean changesKey(RowChange update, RowImage before) {
        for (int index : key.indexesIn(update.schema())) {
            if (isLogged(before, index) && isLogged(update.row(), index) && update.isChanged(index)) {
                if (!producesKey) {
                    throw new ChangelogException(
                            "an update of " + update.table() + " changes the key, which the connector reads elsewhere",
                            "let this format read the key's columns, as under value.fields-include=ALL");
                }
                return true;
            }
        }
        return false;
    }

    private void addMetadata(RowChange change, List<RowData> rows, int first) {
        for (int column = 0; column < metadata.size(); column++) {
            Object value = metadata.get(column).read(change, flatColumns);
            for (RowData row : rows.subList(first, rows.size())) {
                ((GenericRowData) row).setField(row.getArity() - metadata.size() + column, value);
            }
        }
    }
}
