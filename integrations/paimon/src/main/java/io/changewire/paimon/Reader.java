package io.changewire.paimon;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.flink.task.Skips;
import io.changewire.flink.task.Task;
import io.changewire.internal.guard.Sieve;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import io.changewire.tables.UpsertState;
import io.changewire.tables.Upserts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.TypeMapping.TypeMappingMode;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.types.RowKind;

/** Turns one subtask's messages into Paimon's records. */
final class Reader implements Upserts.Target {
    private final Upserts upserts;
    private final Settings settings;
    private final Sieve sieve;
    private final Skips skips;
    private final Claims claims;
    private final TableNames names;
    private final boolean allAsText;
    private final List<ComputedColumn> computed;
    private final boolean isOnlyReader;
    private final Map<TableId, TableWriter> writers = new HashMap<>();
    private List<RichCdcMultiplexRecord> records = new ArrayList<>();

    Reader(
            Settings settings,
            UpsertState known,
            Claims claims,
            TypeMapping mapping,
            List<ComputedColumn> computed,
            Task task,
            boolean isOnlyReader) {
        this.settings = settings;
        this.computed = computed;
        this.isOnlyReader = isOnlyReader;
        sieve = settings.events().newSieve(task);
        skips = new Skips(settings.events().onError(), task);
        this.claims = claims;
        names = new TableNames(settings.naming(), claims);
        allAsText = mapping.containsMode(TypeMappingMode.TO_STRING);
        upserts = new Upserts(known, settings.rules(), this);
        // The names that were taken before a restore stay taken.
        known.writtenTables().forEach(names::of);
    }

    List<RichCdcMultiplexRecord> read(Message message) {
        records = new ArrayList<>();
        // A row that is to be skipped must be known to be bad before the fold takes it.
        List<ChangeEvent> events = settings.events().onError() == Skips.OnError.SKIP
                ? sieve.checked(message.wire(), skips)
                : sieve.decode(message.wire(), skips);
        for (ChangeEvent event : events) {
            upserts.add(event, message.partition());
        }
        return records;
    }

    @Override
    public void put(TableStructure table, RowImage row) {
        records.add(writerOf(table).record(RowKind.INSERT, row));
    }

    @Override
    public void delete(TableStructure table, RowImage row) {
        records.add(writerOf(table).record(RowKind.DELETE, row));
    }

    @SuppressWarnings("ReferenceEquality") // A fold keeps one instance until the table changes.
    private TableWriter writerOf(TableStructure table) {
        TableWriter known = writers.get(table.table());
        if (known != null && known.structure == table) {
            return known;
        }
        List<ColumnWriter> columns = table.columns().stream()
                .map(column -> writerOf(table, column.name(), column.type()))
                .toList();
        TableWriter writer = new TableWriter(table, names.of(table.table()), columns, computed);
        writer.checkAgrees(claims);
        writers.put(table.table(), writer);
        return writer;
    }

    private ColumnWriter writerOf(TableStructure table, String column, ColumnType type) {
        return new ColumnWriter(
                allAsText ? VarCharType.STRING_TYPE : settings.columns().typeOf(table.table(), column, type));
    }

    /** A format cannot see Paimon's catalog, and another reader may have written the rows of a table created here. */
    @Override
    public boolean mayHaveRows(TableId table, boolean created) {
        return !(created && isOnlyReader);
    }

    @Override
    public void checkType(TableStructure table, TableColumn column, ColumnType type) {
        writerOf(table, column.name(), type)
                .checkFollows(writerOf(table, column.name(), column.type()).type.asSQLString(), table, column.name());
    }

    /** The user can give a Paimon table another key, or partitions, whose columns an update may change. */
    @Override
    public boolean wantsOldRows() {
        return true;
    }
}
