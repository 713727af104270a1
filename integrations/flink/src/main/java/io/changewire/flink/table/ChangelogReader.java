package io.changewire.flink.table;

import static io.changewire.sql.DeclaredColumns.isLogged;
import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.flink.row.RowConverter;
import io.changewire.flink.task.Skips;
import io.changewire.flink.task.Task;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.guard.Sieve;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** Turns messages into a table's changelog. For one thread. */
final class ChangelogReader {
    // The first table of each source that this JVM has read, so that a parallel or a restarted task notices a second.
    private static final BoundedCache<UUID, TableId> FIRST_TABLES = BoundedCache.byValue(4096, (source, table) -> 1);

    private final ReadSettings settings;
    private final Sieve sieve;
    private final Skips skips;
    private final ChangelogGuard guard;
    private final RowConverter converter;
    private final DeclaredColumns key;
    private final boolean producesKey;
    private final DeletedKeys deletedKeys;
    private final List<Metadata> metadata;
    private final MetadataReader metadataReader;

    ChangelogReader(ReadPlan plan, Task task) {
        settings = plan.settings();
        sieve = settings.events().newSieve(task);
        skips = new Skips(settings.events().onError(), task);
        guard = new ChangelogGuard(settings.guardOptions(), table -> FIRST_TABLES.get(plan.source(), id -> table));
        metadata = plan.metadata();
        converter = new RowConverter(plan.columns(), metadata.size(), settings.missingColumns());
        key = new DeclaredColumns(settings.primaryKey(), settings.missingColumns());
        producesKey = plan.columns().getFieldNames().containsAll(settings.primaryKey());
        deletedKeys = new DeletedKeys(settings, task.loader());
        metadataReader = new MetadataReader(settings.events().parsed(task));
    }

    /** All of a message's rows. Nothing is emitted meanwhile, so skipping can hide no failure downstream. */
    List<RowData> read(WireMessage message) {
        List<RowData> rows = new ArrayList<>();
        sieve.sift(message, skips, (event, index) -> {
            guard.check(event);
            guard.checkForeignKeys(event);
            if (event instanceof RowChange change) {
                int first = rows.size();
                try {
                    convert(change, message, index, rows);
                    addMetadata(change, message, index, rows, first);
                } catch (DecodeException e) {
                    // Half of an update would be worse than none.
                    rows.subList(first, rows.size()).clear();
                    throw e;
                }
            }
        });
        return rows;
    }

    private void convert(RowChange change, WireMessage message, int index, List<RowData> rows) {
        if (change.operation() == Operation.INSERT) {
            rows.add(converter.convert(RowKind.INSERT, change.row(), null));
            return;
        }
        switch (settings.mode()) {
            case ALL -> retract(change, rows);
            case UPSERT -> {
                if (change.operation() == Operation.UPDATE) {
                    upsert(change, rows);
                } else {
                    rows.add(converter.convertDelete(
                            producesKey ? deletedKeys.oldRow(change, message, index) : change.row()));
                }
            }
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
                    "have the database log whole rows (in PostgreSQL, REPLICA IDENTITY FULL), and set full-row-tables"
                            + " if it already does; or declare a PRIMARY KEY and use changelog-mode=upsert;"
                            + " or set ignore-missing-before=true to keep the old row");
        }
        if (!isDelete) {
            rows.add(converter.convert(RowKind.UPDATE_AFTER, change.row(), before));
        }
    }

    private void upsert(RowChange update, List<RowData> rows) {
        RowImage before = update.before();
        boolean movesRow = before != null && changesKey(update, before);
        if (movesRow) {
            rows.add(converter.convertDelete(requireNonNull(before)));
        }
        rows.add(converter.convert(movesRow ? RowKind.INSERT : RowKind.UPDATE_AFTER, update.row(), before));
    }

    private boolean changesKey(RowChange update, RowImage before) {
        boolean changes = false;
        for (int index : key.indexesIn(update.schema())) {
            if (!isLogged(update.row(), index)) {
                continue;
            }
            // A partial old row holds the database's key. The declared key is another, and may well have changed.
            if (!before.isPresent(index) && IntStream.range(0, before.size()).anyMatch(before::isPresent)) {
                throw deletedKeys.lacking(update);
            }
            if (before.isPresent(index) && update.isChanged(index)) {
                if (!producesKey) {
                    throw new ChangelogException(
                            "an update of " + update.table() + " changes the key, which the connector reads elsewhere",
                            "let this format read the key's columns, as under value.fields-include=ALL");
                }
                changes = true;
            }
        }
        return changes;
    }

    private void addMetadata(RowChange change, WireMessage message, int index, List<RowData> rows, int first) {
        for (int column = 0; column < metadata.size(); column++) {
            Object value = metadataReader.read(metadata.get(column), change, message, index);
            for (RowData row : rows.subList(first, rows.size())) {
                ((GenericRowData) row).setField(row.getArity() - metadata.size() + column, value);
            }
        }
    }
}
