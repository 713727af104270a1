package io.changewire.json.dms;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Temporals;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Changes;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar.Member;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.ScanningDecoder;
import io.changewire.json.table.JsonTable;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What DMS's messages mean. */
final class DmsDecoder extends ScanningDecoder<DmsTable> {
    private static final ByteRun CONTROL = ByteRun.of("control");

    private final Members members;
    private final Options options;
    private final JsonTable.Context context;
    private final DmsTyping typing;

    DmsDecoder(Members members, Options options) {
        super(members.grammar, options);
        this.members = members;
        this.options = options;
        context = new JsonTable.Context(options, budget, this::id, members.schema, members.table);
        typing = new DmsTyping(options);
    }

    private TableId id(Scan<?> scan) {
        return TableId.of(scan.text(members.schema), scan.text(members.table));
    }

    @Override
    protected DmsTable table(Definition definition) {
        return new DmsTable(context, definition, typing, options);
    }

    @Override
    protected List<ChangeEvent> events(Scan<DmsTable> scan, WireMessage message) {
        String operation = scan.text(members.operation);
        if (operation.isEmpty()) {
            throw scan.failure(members.operation, "is missing from 'metadata'");
        }
        if (scan.is(members.recordType, CONTROL)) {
            return List.of(control(scan, operation));
        }
        return switch (operation) {
            case "load" -> row(scan, Operation.INSERT, true);
            case "insert" -> row(scan, Operation.INSERT, false);
            case "update" -> row(scan, Operation.UPDATE, false);
            case "delete" -> row(scan, Operation.DELETE, false);
            default -> throw scan.failure(members.operation, "is none of DMS's load, insert, update and delete");
        };
    }

    /** A control record has no SQL, so the JSON of its details goes among the extras. */
    private ChangeEvent control(Scan<DmsTable> scan, String operation) {
        Map<String, String> extras = JsonTree.scalarsOf(scan.copyJson(members.metadata));
        byte[] details = scan.table().columns.definition().json(members.control);
        if (details != null) {
            extras.put("control", new String(details, UTF_8));
        }
        Source source = source(scan).extras(extras).build();
        // Older editions of DMS's guide spell drop-table as DropTable.
        String name = operation.replace("-", "").toLowerCase(Locale.ROOT);
        if (name.startsWith("truncate")) {
            return new Truncate(id(scan), "", source);
        }
        SchemaChange.Type type = switch (name) {
            case "createtable" -> SchemaChange.Type.CREATE;
            case "droptable" -> SchemaChange.Type.DROP;
            case "renametable" -> SchemaChange.Type.RENAME;
            default -> name.contains("column") ? SchemaChange.Type.ALTER : SchemaChange.Type.OTHER;
        };
        return new SchemaChange(type, id(scan), "", source);
    }

    private List<ChangeEvent> row(Scan<DmsTable> scan, Operation operation, boolean isSnapshot) {
        Row scanned = scan.row(members.data);
        if (scanned == null) {
            throw new DecodeException("the message has no row in 'data'").in(id(scan));
        }
        DmsTable table = scan.table();
        RowSchema schema = table.columns.schema(scan, List.of());
        if (schema == null) {
            return List.of();
        }
        Row row = table.own(scanned);
        Row oldColumns = table.old(scanned, schema.table(), operation == Operation.INSERT);
        Row before = operation == Operation.UPDATE ? before(scan, schema, oldColumns, row) : null;
        if (operation == Operation.DELETE) {
            removeFillers(row, schema);
        }
        RowChange.Builder change = before == null
                ? RowChange.builder(operation, Changes.image(scan, schema, row)).snapshot(isSnapshot)
                : Changes.update(scan, schema, before, row, false, null);
        byte[] metadata = scan.copyJson(members.metadata);
        return List.of(change.source(source(scan)
                        .lazyExtras(() -> JsonTree.scalarsOf(metadata))
                        .build())
                .build());
    }

    /** Null if the update tells nothing of the old row. */
    private @Nullable Row before(Scan<DmsTable> scan, RowSchema schema, @Nullable Row oldColumns, Row after) {
        Row member = scan.row(members.before);
        if (member == null && scan.table().columns.definition().hasUnknownContainers()) {
            throw new DecodeException("the update has an unknown member, which may be DMS's before-image")
                    .advise("set " + Members.BEFORE_FIELD.key() + " to the task's BeforeImageSettings.FieldName")
                    .in(schema.table());
        }
        Row before =
                member == null || member.isEmpty() ? oldColumns : scan.table().own(member);
        if (before == null) {
            scan.table().checkHasNoOldRow(schema.table());
            return null;
        }
        boolean hasValue = false;
        for (int column = 0; column < schema.size(); column++) {
            hasValue |= before.hasValue(column);
            if (before.hasValue(column) && !after.isPresent(column)) {
                throw new DecodeException(
                                "the new row leaves out a column that had a value, so it may be NULL or empty")
                        .advise("set the DMS endpoint's IncludeNullAndEmpty to true")
                        .in(schema.table(), schema.column(column).name());
            }
        }
        removeFillers(before, schema);
        return hasValue || (schema.hasWholeRows() && !before.isEmpty()) ? before : null;
    }

    /**
     * Where the database logged only an old row's key, DMS writes null for the other columns. So a null is a value only
     * in a row that is known to be whole, as it is if a column outside the key has a value.
     */
    private static void removeFillers(Row old, RowSchema schema) {
        List<String> key = schema.keyColumns();
        boolean whole = schema.hasWholeRows();
        for (int column = 0; !whole && !key.isEmpty() && column < schema.size(); column++) {
            whole = old.hasValue(column) && !key.contains(schema.column(column).name());
        }
        for (int column = 0; !whole && column < schema.size(); column++) {
            if (!old.hasValue(column)) {
                old.makeAbsent(column);
            }
        }
    }

    private Source.Builder source(Scan<?> scan) {
        Source.Builder source = Source.builder();
        if (scan.hasValue(members.timestamp)) {
            source.captureTimeMillis(millis(scan, members.timestamp));
        }
        if (scan.hasValue(members.commitTimestamp)) {
            source.timeMillis(millis(scan, members.commitTimestamp));
        }
        return source;
    }

    private static long millis(Scan<?> scan, Member member) {
        long token = scan.token(member);
        Instant time = instant(scan.bytes(), Cells.offset(token), Cells.end(token));
        if (time == null) {
            // JSON can spell any character as an escape.
            byte[] text = scan.text(member).getBytes(UTF_8);
            time = instant(text, 0, text.length);
        }
        if (time == null) {
            throw scan.failure(member, "is no time of the form 2024-02-29T12:34:56.000000Z");
        }
        return time.toEpochMilli();
    }

    private static @Nullable Instant instant(byte[] bytes, int start, int end) {
        return end > start && bytes[end - 1] == 'Z' ? Temporals.parseUtc(bytes, start, end - 1 - start) : null;
    }
}
