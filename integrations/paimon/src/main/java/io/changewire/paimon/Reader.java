package io.changewire.paimon;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.flink.task.Skips;
import io.changewire.internal.guard.Sieve;
import io.changewire.sql.FoldInput;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import io.changewire.tables.Upserts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.TypeMapping.TypeMappingMode;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns one subtask's messages into Paimon's records. */
final class Reader implements Upserts.Target {
    private final Upserts upserts;
    private final Settings settings;
    private final Sieve sieve;
    private final Skips skips;
    private final Subtask subtask;
    private final Partitions partitions;
    private final Parents parents;
    private final TableNames names;
    private final boolean allAsText;
    private final List<ComputedColumn> computed;

    private final Map<TableId, TableWriter> writers = new HashMap<>();
    private List<RichCdcMultiplexRecord> records = new ArrayList<>();

    // Of the event that is being read.
    private int partition;
    private @Nullable RowChange change;

    Reader(Settings settings, Subtask subtask, TypeMapping mapping, List<ComputedColumn> computed) {
        this.settings = settings;
        this.subtask = subtask;
        this.computed = computed;
        sieve = settings.events().newSieve(subtask.task());
        skips = new Skips(settings.events().onError(), subtask.task());
        names = new TableNames(settings.naming(), subtask.claims());
        partitions = new Partitions(subtask.facts());
        parents = new Parents(subtask.facts(), settings.rules());
        allAsText = mapping.containsMode(TypeMappingMode.TO_STRING);
        upserts = new Upserts(subtask.known(), settings.rules(), this);
        // The names that were taken before a restore stay taken.
        subtask.known().writtenTables().forEach(names::of);
    }

    List<RichCdcMultiplexRecord> read(Message message) {
        records = new ArrayList<>();
        // A row that is to be skipped must be known to be bad before the fold takes it.
        List<ChangeEvent> events = settings.events().onError() == Skips.OnError.SKIP
                ? sieve.checked(message.wire(), skips)
                : sieve.decode(message.wire(), skips);
        partition = message.partition();
        for (ChangeEvent event : events) {
            change = event instanceof RowChange row ? row : null;
            if (event instanceof SchemaChange ddl && !ddl.sql().isEmpty()) {
                partitions.sawDdl(ddl.table(), partition);
            }
            if (!subtask.isAlone()) {
                parents.check(event);
            }
            upserts.add(event, partition);
        }
        return records;
    }

    @Override
    public void put(TableStructure table, RowImage row) {
        write(table, RowKind.INSERT, row);
    }

    @Override
    public void delete(TableStructure table, RowImage row) {
        write(table, RowKind.DELETE, row);
    }

    private void write(TableStructure table, RowKind kind, RowImage row) {
        if (!subtask.isAlone() && !settings.ignoresKeyOrder()) {
            partitions.checkRow(table.table(), partition, FoldInput.changesKey(requireNonNull(change), table.key()));
        }
        records.add(writerOf(table).record(kind, row));
    }

    @SuppressWarnings("ReferenceEquality") // A fold keeps one instance until the table changes.
    private TableWriter writerOf(TableStructure table) {
        TableWriter known = writers.get(table.table());
        if (known != null && known.structure == table) {
            return known;
        }
        List<ColumnWriter> columns = table.columns().stream()
                .map(column -> columnOf(table, column.name(), column.type()))
                .toList();
        TableWriter writer = new TableWriter(table, names.of(table.table()), columns, computed);
        writer.checkAgrees(subtask.claims());
        existing(table.table()).ifPresent(found -> writer.checkFits(found.fields()));
        writers.put(table.table(), writer);
        return writer;
    }

    private ColumnWriter columnOf(TableStructure table, String column, ColumnType type) {
        return new ColumnWriter(
                allAsText ? VarCharType.STRING_TYPE : settings.columns().typeOf(table.table(), column, type));
    }

    private Optional<ExistingTables.Found> existing(TableId table) {
        return subtask.tables().find(TableWriter.databaseOf(table), names.of(table));
    }

    /** Another subtask may have written rows that are not committed yet. */
    @Override
    public boolean mayHaveRows(TableId table, boolean created) {
        return !(created && subtask.isAlone());
    }

    /** Those that an earlier job wrote. Once a subtask of this job writes the table, it may have newer columns. */
    @Override
    public List<String> storedColumns(TableId table) {
        if (!TableWriter.isUnwritten(names.of(table), subtask.claims())) {
            return List.of();
        }
        return existing(table).filter(ExistingTables.Found::wasWritten).stream()
                .flatMap(found -> found.fields().stream())
                .map(DataField::name)
                .filter(name -> computed.stream()
                        .noneMatch(column -> column.columnName().equalsIgnoreCase(name)))
                .toList();
    }

    @Override
    public boolean getsDdlElsewhere(TableId table) {
        return partitions.hasDdlBeside(table, partition);
    }

    @Override
    public void checkType(TableStructure table, TableColumn column, ColumnType type) {
        columnOf(table, column.name(), type)
                .checkFollows(columnOf(table, column.name(), column.type()).type.asSQLString(), table, column.name());
    }

    /** The user can give a Paimon table another key, or partitions, whose columns an update may change. */
    @Override
    public boolean wantsOldRows() {
        return true;
    }
}
