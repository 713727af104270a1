package io.changewire.cli.export;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.EncodeException;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.arrow.ArrowBatcher;
import io.changewire.arrow.TableBatch;
import io.changewire.cli.terminal.Cell;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Grid;
import io.changewire.cli.terminal.Text;
import io.changewire.internal.hiding.ColumnName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** An export's files of rows: one for each table and schema, also where a schema returns after another. */
final class TableFiles implements AutoCloseable {
    /** The pipeline's threads decode, so a batcher is given only events. */
    private static final ChangeDecoder NO_DECODER = message -> List.of();

    /** Thousands of tables need this much for batches of some hundred rows, and each batch has a cost of its own. */
    private static final long MOST_BATCHING_BYTES = 256L << 20;

    private final Settings settings;
    private final List<ColumnName> textColumns;
    private final ExportFolder folder;
    private final BufferAllocator allocator = new RootAllocator();
    private final Drafts drafts = new Drafts();
    /** In the order in which the tables, and each table's schemas, first came. */
    private final Map<TableId, Map<Schema, Counted>> tables = new LinkedHashMap<>();

    private final Map<String, Long> rowsByName = new TreeMap<>();
    private @Nullable TableId firstUntyped;

    TableFiles(Settings settings, ExportFolder folder) {
        this.settings = settings;
        this.folder = folder;
        textColumns = settings.textColumns();
    }

    /** Starts a batcher whose batches come here. */
    ArrowBatcher.Builder batcher() {
        return ArrowBatcher.builder(NO_DECODER, allocator, this::add)
                .asText((table, column) -> textColumns.stream().anyMatch(name -> name.matches(table, column.name())))
                .maxBytes(Math.min(Runtime.getRuntime().maxMemory() / 6, MOST_BATCHING_BYTES));
    }

    /** Adds events to such a batcher. A good value that its column cannot hold is no reason to set a message aside. */
    void add(ArrowBatcher batcher, List<? extends ChangeEvent> events, int partition, long offset) {
        try {
            batcher.addEvents(events, partition, offset);
        } catch (DecodeException e) {
            checkValues(events);
            throw new EncodeException(
                    settings.type().toString(),
                    e.table().orElse(TableId.UNKNOWN),
                    e.column().orElse(""),
                    e.reason() + "; to keep every value, name the column in the option text-columns");
        }
    }

    /** Throws {@link DecodeException} for the first value that contradicts its type. */
    static void checkValues(List<? extends ChangeEvent> events) {
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change) {
                change.checkValues();
            }
        }
    }

    private void add(TableBatch batch) {
        Counted file = fileOf(batch.schema(), batch.vectors().getSchema());
        file.rows += batch.vectors().getRowCount();
        drafts.add(file.file, new VectorUnloader(batch.vectors()).getRecordBatch());
    }

    /** Gives a table a file even if no batch comes. */
    void open(RowSchema rows, Schema columns) {
        fileOf(rows, columns);
    }

    private Counted fileOf(RowSchema rows, Schema columns) {
        return tables.computeIfAbsent(rows.table(), table -> new LinkedHashMap<>())
                .computeIfAbsent(columns, unused -> newFile(rows, columns));
    }

    private Counted newFile(RowSchema rows, Schema columns) {
        TableId table = rows.table();
        if (firstUntyped == null && rows.columns().stream().anyMatch(TableFiles::isUntyped)) {
            firstUntyped = table;
        }
        Map<String, String> facts = Map.of(
                "changewire.database", table.database(),
                "changewire.schema", table.schema(),
                "changewire.table", table.name());
        Schema schema = new Schema(columns.getFields(), facts);
        return new Counted(new TableFile(settings.type(), schema, allocator, folder));
    }

    private static boolean isUntyped(Column column) {
        return column.type().kind() == ColumnType.Kind.UNTYPED || column.type().kind() == ColumnType.Kind.ANY;
    }

    /** Completes the drafts, and names them. A change log's names have the number of the table's schema. */
    void finish(boolean numbered) {
        FileNames names = new FileNames();
        tables.forEach((table, files) -> {
            String stem = names.claim(table);
            int number = 0;
            for (Counted file : files.values()) {
                String name = stem + (numbered ? "." + ++number : "") + "." + settings.type();
                drafts.finish(file.file);
                folder.name(file.file.draft(), name);
                rowsByName.put(name, file.rows);
            }
        });
        drafts.await();
    }

    /** Lists the files with their numbers of rows. */
    void report(Console console) {
        if (rowsByName.isEmpty()) {
            console.report("no file of rows was written, since the input leaves no table");
        }
        if (firstUntyped != null) {
            console.report("columns without a type are written as text, first in " + Text.name(firstUntyped)
                    + "; give their types in the option column-types");
        }
        tables.entrySet().stream()
                .filter(table -> table.getValue().size() > 1)
                .findFirst()
                .ifPresent(table -> console.report("a table has a file for each set of columns that its messages have,"
                        + " first " + Text.name(table.getKey()) + "; a column that a file lacks is unknown, not NULL"));
        Grid grid = new Grid();
        rowsByName.forEach((name, rows) ->
                grid.add(List.of(Cell.of(name), Cell.of(Text.count(rows, "row")).rightAligned())));
        console.print(grid.lines(0));
    }

    @Override
    public void close() {
        drafts.close();
        allocator.close();
    }

    private static final class Counted {
        final TableFile file;
        long rows;

        Counted(TableFile file) {
            this.file = file;
        }
    }
}
