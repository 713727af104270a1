package io.changewire.json.debezium;

import static java.util.Objects.requireNonNull;

import io.changewire.Options;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.connect.Fillers;
import io.changewire.internal.flat.FlatFields;
import io.changewire.internal.flat.FlatRows;
import io.changewire.internal.flat.Producer;
import io.changewire.json.io.JsonTree;
import io.changewire.json.ogg.TrailTyping;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.Table;
import io.changewire.json.table.JsonTable;
import io.changewire.json.table.TypedReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fields of a shape of JSON that may be a flattened row or its key, with or without Kafka Connect's schema. */
final class FlatTable implements Table, FlatRows.Types {

    private final Definition definition;
    private final List<String> names;
    private final byte @Nullable [] schema;
    private final Options options;
    private final CacheBudget budget;
    private boolean isSettled;
    private @Nullable Layout layout;

    /** What is known of a shape that is flattened. */
    private record Layout(FlatFields fields, JsonTable.Typing typing, DebeziumTyping debezium, FlatRows rows) {}

    private @Nullable RowSchema whole;

    FlatTable(Definition definition, byte @Nullable [] schema, Options options, CacheBudget budget) {
        this.definition = definition;
        names = definition.columns();
        this.schema = schema;
        this.options = options;
        this.budget = budget;
    }

    List<String> names() {
        return names;
    }

    /** Whether a message that was scanned as Connect's wrapper is a bare row. */
    boolean hasOtherMembers() {
        return definition.hasUnknownMembers();
    }

    /** The name in the schema; empty if there is none. */
    String schemaName() {
        return JsonTree.text(JsonTree.members(tree()).get("name"));
    }

    private @Nullable Object tree() {
        return schema == null ? null : JsonTree.parse(schema, 0, schema.length);
    }

    /** What messages of this shape mean, or null if they are no flattened rows. */
    @Nullable
    FlatRows asRows() {
        if (!isSettled) {
            layout = isDebeziumsOwn() ? null : findLayout();
            isSettled = true;
        }
        return layout == null ? null : layout.rows;
    }

    /** What keys of this shape mean. */
    FlatRows asKeys() {
        Layout known = layout;
        if (known == null) {
            known = layOut(new FlatFields(Producer.DEBEZIUM, names, options));
            layout = known;
        }
        return known.rows;
    }

    private @Nullable Layout findLayout() {
        String name = schemaName();
        FlatFields fields = FlatFields.find(names, FlatFields.shownBy(name), options);
        // Another transformation can have renamed the schema.
        if (fields == null && schema != null && !name.endsWith("Envelope") && !name.startsWith("io.debezium.")) {
            fields = FlatFields.find(names, Producer.DEBEZIUM, options);
        }
        if (fields == null) {
            return null;
        }
        boolean hasImages = IntStream.range(0, names.size()).anyMatch(fields::isImage);
        // Without a schema, a message with images or without columns is for GoldenGate's envelope to judge.
        boolean isEnvelope =
                schema == null && (hasImages || fields.columnFields().isEmpty());
        return isEnvelope ? null : layOut(fields);
    }

    /** An envelope, or a message that the transformation passes on as it is. */
    private boolean isDebeziumsOwn() {
        if (names.contains("__deleted") || names.contains("__op")) {
            return names.containsAll(List.of("op", "source", "after"));
        }
        boolean hasImage = names.contains("before") || names.contains("after");
        if (hasImage && (names.contains("op") || names.contains("source"))) {
            return true;
        }
        return names.isEmpty()
                || names.equals(List.of("ts_ms"))
                || names.containsAll(List.of("status", "id", "event_count"))
                || names.containsAll(List.of("op", "source", "ts_ms"))
                || names.containsAll(List.of("ddl", "databaseName"))
                || names.containsAll(List.of("specversion", "data"))
                || names.contains("tableChanges")
                || names.contains("historyRecord");
    }

    private Layout layOut(FlatFields fields) {
        budget.charge(1024 + (schema == null ? 0 : 12L * schema.length));
        DebeziumTyping debezium = DebeziumTyping.ofFields(Field.fieldsOf(tree()), options, budget);
        JsonTable.Typing typing =
                schema == null && fields.producer() == Producer.GOLDENGATE ? new TrailTyping(options) : debezium;
        String name = schemaName();
        TableId table = name.isEmpty() ? TableId.UNKNOWN : fields.producer().table(name);
        return new Layout(fields, typing, debezium, new FlatRows(fields, table, this, options, budget));
    }

    /** The scanned row as an image of all of its fields. */
    RowImage record(Scan<?> scan, Row row) {
        if (whole == null) {
            whole = ofRecord(TableId.UNKNOWN);
        }
        return Placeholders.imageWithout(scan, whole, row);
    }

    @Override
    public RowSchema ofRecord(TableId table) {
        Layout known = requireNonNull(layout);
        Set<String> columns = new HashSet<>(known.fields.columnFields());
        RowSchema.Builder record = RowSchema.builder(table).format(options.format());
        CellReader[] readers = new CellReader[names.size()];
        for (int field = 0; field < readers.length; field++) {
            String name = names.get(field);
            // The option column-types is not for the producer's fields.
            JsonTable.Typed typed = schema != null || columns.contains(name)
                    ? known.typing.of(table, name)
                    : new JsonTable.Typed(name, TypedReader.UNKNOWN);
            record.column(typed.name(), typed.reader().type());
            readers[field] = typed.reader().reader();
            budget.charge(5L * CacheBudget.COLUMN_BYTES
                    + 128L * typed.reader().type().labels().size());
        }
        return new CellSchema(record, readers);
    }

    @Override
    public Fillers fillers() {
        Layout known = requireNonNull(layout);
        return known.debezium.fillers(known.fields.columnFields());
    }

    @Override
    public boolean hasSchema() {
        return schema != null;
    }
}
