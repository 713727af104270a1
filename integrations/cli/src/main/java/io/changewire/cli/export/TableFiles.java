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
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Grid;
import io.changewire.cli.terminal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** An export's files of rows: one for each table and schema, also where a schema returns after another. */
final class TableFiles implements AutoCloseable {
    /** The pipeline's threads decode, so a batcher is given only events. */
    private static final ChangeDecoder NO_DECODER = message -> List.of();

    /** Thousands of tables need this much for batches of some hundred rows, and each batch has a cost of its own. */
    static final long BATCHING_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 6, 256L << 20);

    private final Settings settings;
    private final ExportFolder folder;
    private final BufferAllocator allocator = new RootAllocator();
    private final WaitingBatches waiting = new WaitingBatches();
    /** In the order in which the tables, and each table's schemas, first came. */
    private final Map<TableId, Map<Schema, Entry>> tables = new LinkedHashMap<>();

    /** Most columns of thousands of tables are alike. */
    private final Map<Field, Field> sharedFields = new HashMap<>();

    private final Map<String, Long> rowsByName = new TreeMap<>();
    private @Nullable TableId firstUntyped;

    TableFiles(Settings settings, ExportFolder folder) {
        this.settings = settings;
        this.folder = folder;
    }

    /** Starts a batcher whose batches come here. */
    ArrowBatcher.Builder batcher() {
        return ArrowBatcher.builder(NO_DECODER, allocator, this::add)
                .asText(new TextColumns(settings))
                .maxBytes(BATCHING_BYTES);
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
        VectorSchemaRoot vectors = batch.vectors();
        Entry file = fileOf(batch.schema(), vectors.getSchema(), batch.prefix());
        file.rows += vectors.getRowCount();
        waiting.add(file.draft, Values.pack(Values.of(vectors.getFieldVectors())));
    }

    /** Gives a table a file even if no batch comes. */
    void open(RowSchema rows, Schema columns) {
        fileOf(rows, columns, "");
    }

    private Entry fileOf(RowSchema rows, Schema columns, String prefix) {
        Map<Schema, Entry> files = tables.computeIfAbsent(rows.table(), table -> new LinkedHashMap<>(2));
        Entry file = files.get(columns);
        if (file == null) {
            if (!files.isEmpty() && !files.values().iterator().next().prefix.equals(prefix)) {
                throw Failure.badData(
                        "only some rows of " + rows.table() + " have a column that is named like one of"
                                + " the log's own, such as _op, so its files would not read as one; use exclude-columns or --latest");
            }
            List<Field> fields = columns.getFields().stream()
                    .map(field -> sharedFields.computeIfAbsent(field, unused -> field))
                    .toList();
            file = newFile(rows, fields, prefix);
            files.put(new Schema(fields), file);
        }
        return file;
    }

    private Entry newFile(RowSchema rows, List<Field> fields, String prefix) {
        TableId table = rows.table();
        if (firstUntyped == null && rows.columns().stream().anyMatch(TableFiles::isUntyped)) {
            firstUntyped = table;
        }
        Map<String, String> facts = Map.of(
                "changewire.database", table.database(),
                "changewire.schema", table.schema(),
                "changewire.table", table.name());
        int own = fields.size() - rows.size();
        List<String> listNames = List.of(prefix + "absent", prefix + "before_absent");
        int[] absentLists = IntStream.range(0, own)
                .filter(column -> listNames.contains(fields.get(column).getName()))
                .toArray();
        TableFile draft = new TableFile(settings.type(), new Schema(fields, facts), absentLists, allocator, folder);
        return new Entry(draft, prefix, fields.subList(own, fields.size()));
    }

    private static boolean isUntyped(Column column) {
        return column.type().kind() == ColumnType.Kind.UNTYPED || column.type().kind() == ColumnType.Kind.ANY;
    }

    /** Completes the drafts, and names them. A change log's names have the number of the table's schema. */
    void finish() {
        FileNames names = new FileNames();
        List<TableFile> all = new ArrayList<>();
        tables.forEach((table, files) -> {
            String stem = names.claim(table);
            Set<String> columns = new LinkedHashSet<>();
            files.values().forEach(file -> columns.addAll(file.columnNames()));
            int number = 0;
            for (Entry file : files.values()) {
                Set<String> lacking = new LinkedHashSet<>(columns);
                file.columnNames().forEach(lacking::remove);
                file.draft.lacks(List.copyOf(lacking));
                all.add(file.draft);
                String name = stem + (settings.latest() ? "" : "." + ++number) + "." + settings.type();
                folder.name(file.draft.path(), name);
                rowsByName.put(name, file.rows);
            }
        });
        waiting.finish(all);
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
        Grid grid = new Grid();
        rowsByName.forEach((name, rows) ->
                grid.add(List.of(Cell.of(name), Cell.of(Text.count(rows, "row")).rightAligned())));
        console.print(grid.lines(0));
    }

    @Override
    public void close() {
        waiting.close();
        allocator.close();
    }

    /** A file, and what the table's other files and the report need to know of it. */
    private static final class Entry {
        final TableFile draft;
        /** The underscores that start the names of the log's own columns. */
        final String prefix;

        final List<Field> ofTable;
        long rows;

        Entry(TableFile draft, String prefix, List<Field> ofTable) {
            this.draft = draft;
            this.prefix = prefix;
            this.ofTable = ofTable;
        }

        List<String> columnNames() {
            return ofTable.stream().map(Field::getName).toList();
        }
    }
}
