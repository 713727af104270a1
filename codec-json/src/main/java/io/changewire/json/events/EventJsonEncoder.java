package io.changewire.json.events;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.internal.cache.Pool;
import io.changewire.internal.cache.SchemaCache;
import io.changewire.json.io.JsonOutput;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes each event as one JSON object. */
public final class EventJsonEncoder implements ChangeEncoder {
    private static final byte[] INSERT = rowStart("insert");
    private static final byte[] UPDATE = rowStart("update");
    private static final byte[] DELETE = rowStart("delete");
    private static final byte[] SNAPSHOT = JsonOutput.utf8("\"snapshot\":true,");
    private static final byte[] BEFORE = JsonOutput.utf8("\"before\":");
    private static final byte[] AFTER = JsonOutput.utf8(",\"after\":");
    private static final byte[] SOURCE = JsonOutput.utf8("\"source\":");
    private static final byte[] TIME = JsonOutput.utf8("\"time\":");
    private static final byte[] CAPTURE_TIME = JsonOutput.utf8("\"captureTime\":");
    private static final byte[] FILE = JsonOutput.utf8("\"file\":");
    private static final byte[] OFFSET = JsonOutput.utf8(",\"offset\":");
    private static final byte[] ROW = JsonOutput.utf8("\"row\":");
    private static final byte[] SERVER_ID = JsonOutput.utf8("\"serverId\":");
    private static final byte[] GTID = JsonOutput.utf8("\"gtid\":");
    private static final byte[] EXTRAS = JsonOutput.utf8("\"extras\":{");
    private static final Pool<EventJsonEncoder> SHARED = new Pool<>(EventJsonEncoder::new);

    private final JsonOutput out = new JsonOutput();
    private final ValueWriter values = new ValueWriter(out);
    private final SchemaCache<TableJson> tables = new SchemaCache<>(TableJson::new);

    EventJsonEncoder() {}

    /** The JSON of an event, a row, a key, a source, a schema or a type. Any thread can call it. */
    public static byte[] toJson(Object part) {
        return SHARED.apply(encoder -> toJson(part, encoder));
    }

    private static byte[] toJson(Object part, EventJsonEncoder encoder) {
        if (part instanceof ChangeEvent event) {
            encoder.writeEvent(event);
        } else if (part instanceof RowImage row) {
            encoder.values.writeRow(row, null);
        } else if (part instanceof RowKey key) {
            encoder.values.writeKey(key);
        } else if (part instanceof Source source) {
            encoder.writeSource(source, null);
        } else {
            encoder.out.raw(
                    part instanceof RowSchema schema ? TypeWriter.schema(schema) : TypeWriter.type((ColumnType) part));
        }
        byte[] json = encoder.out.take().array();
        return json;
    }

    private static byte[] rowStart(String operation) {
        return JsonOutput.utf8("{\"kind\":\"row\",\"op\":\"" + operation + "\",");
    }

    @Override
    public boolean supports(ChangeEvent.Kind kind) {
        return true;
    }

    @Override
    public List<WireMessage> encode(List<? extends ChangeEvent> events) {
        List<WireMessage> lines = new ArrayList<>(events.size());
        for (ChangeEvent event : events) {
            writeEvent(event);
            lines.add(out.take());
        }
        return lines;
    }

    private void writeEvent(ChangeEvent event) {
        if (event instanceof RowChange change) {
            writeRow(change);
        } else {
            writeOther(event);
            out.raw(SOURCE);
            writeSource(event.source(), null);
        }
        out.raw('}');
    }

    private void writeRow(RowChange change) {
        out.raw(
                switch (change.operation()) {
                    case INSERT -> INSERT;
                    case UPDATE -> UPDATE;
                    case DELETE -> DELETE;
                });
        if (change.isSnapshot()) {
            out.raw(SNAPSHOT);
        }
        TableJson table = tables.get(change.schema());
        ValueTypes.Items ofBefore = new ValueTypes.Items();
        ValueTypes.Items ofAfter = new ValueTypes.Items();
        out.raw(table.nameAndKey).raw(BEFORE);
        values.writeRow(change.before(), ofBefore);
        out.raw(AFTER);
        values.writeRow(change.after(), ofAfter);
        out.raw(',').raw(SOURCE);
        writeSource(change.source(), change);
        // The types come last, where they are least in a reader's way.
        out.raw(table.columns);
        ValueTypes.Items types = new ValueTypes.Items();
        types.add("before", ofBefore.json());
        types.add("after", ofAfter.json());
        if (types.json() != null) {
            out.raw(",\"valueTypes\":" + types.json());
        }
    }

    private void writeOther(ChangeEvent event) {
        member(out.raw('{'), "kind", word(event.kind()));
        if (event instanceof SchemaChange change) {
            member(out, "type", word(change.type()));
            member(out.raw(TypeWriter.table(change.table())), "sql", change.sql());
        } else if (event instanceof Truncate truncate) {
            member(out.raw(TypeWriter.table(truncate.table())), "sql", truncate.sql());
        } else if (event instanceof Statement statement) {
            member(out.raw(TypeWriter.table(statement.table())), "sql", statement.sql());
            out.raw("\"rowsMissing\":" + statement.rowsMissing() + ",");
        } else if (event instanceof TransactionMark mark) {
            member(out, "type", word(mark.type()));
            if (!mark.id().isEmpty()) {
                member(out, "id", mark.id());
            }
        }
    }

    private static JsonOutput member(JsonOutput out, String name, String value) {
        return out.string(name).raw(':').string(value).raw(',');
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private void writeSource(Source source, @Nullable RowChange change) {
        out.raw('{');
        source.time().ifPresent(time -> writeTime(TIME, time));
        source.position()
                .ifPresent(at -> out.raw(FILE)
                        .string(at.file())
                        .raw(OFFSET)
                        .number(at.offset())
                        .raw(','));
        if (change != null) {
            out.raw(ROW).number(change.rowIndex()).raw(',');
        }
        source.serverId().ifPresent(id -> out.raw(SERVER_ID).number(id).raw(','));
        source.gtid().ifPresent(gtid -> out.raw(GTID).string(gtid).raw(','));
        source.captureTime().ifPresent(time -> writeTime(CAPTURE_TIME, time));
        Map<String, String> extras = source.extras();
        if (!extras.isEmpty()) {
            out.raw(EXTRAS);
            extras.forEach((name, value) -> member(out, name, value));
            out.close('}').raw(',');
        }
        out.close('}');
    }

    private void writeTime(byte[] name, Instant time) {
        out.raw(name).instant(time).raw(',');
    }

    /** The parts of a line that are the same for every row of a schema. */
    private static final class TableJson {
        final byte[] nameAndKey;
        final byte[] columns;

        TableJson(RowSchema schema) {
            nameAndKey = JsonOutput.utf8(TypeWriter.tableAndKey(schema));
            columns = JsonOutput.utf8("," + TypeWriter.columns(schema));
        }
    }
}
