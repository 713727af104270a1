package io.changewire.json.events;

import static io.changewire.json.events.EventJsonDecoderProvider.UNTYPED_ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Heartbeat;
import io.changewire.Limits;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.json.io.Jackson;
import io.changewire.json.io.JsonOutput;
import io.changewire.json.io.JsonTree;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the lines that {@link EventJsonEncoder} writes. */
final class EventJsonDecoder implements MessageDecoder {
    private static final Map<String, ChangeEvent.Kind> KINDS = byWord(ChangeEvent.Kind.values());
    private static final Map<String, Operation> OPERATIONS = byWord(Operation.values());
    private static final Map<String, SchemaChange.Type> DDL_TYPES = byWord(SchemaChange.Type.values());
    private static final Map<String, TransactionMark.Type> MARKS = byWord(TransactionMark.Type.values());
    private static final String COLUMNS = "columns";

    private final int maxColumns;
    private final boolean readsUntypedRows;
    private final boolean keepsInvalidDates;
    private final BoundedCache<String, RowSchema> schemas;

    EventJsonDecoder(Options options) {
        maxColumns = options.get(Limits.MAX_COLUMNS);
        readsUntypedRows = options.get(UNTYPED_ROWS);
        keepsInvalidDates = options.get(Options.INVALID_DATES) == Options.InvalidDates.KEEP;
        schemas = BoundedCache.byValue(options.get(Limits.CACHE_BYTES), (key, schema) -> 512 + 64L * key.length());
    }

    private static <E extends Enum<E>> Map<String, E> byWord(E[] constants) {
        Map<String, E> words = new LinkedHashMap<>();
        for (E constant : constants) {
            words.put(EventJsonEncoder.word(constant), constant);
        }
        return words;
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) throws IOException {
        try {
            return List.of(event(parse(message), message.length()));
        } catch (DecodeException e) {
            throw e.at(0);
        }
    }

    /** The line's members. Its columns stay JSON text, by which their schema is remembered. */
    private Members parse(WireMessage message) throws IOException {
        byte[] bytes = message.array();
        int start = Jackson.afterByteOrderMark(message);
        if (!Utf8.isValid(bytes, start, message.end() - start)) {
            throw new DecodeException("the bytes are not JSON in UTF-8");
        }
        JsonParser parser = Jackson.parser(bytes, start, message.end() - start);
        try (parser) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new DecodeException("the message is not a JSON object");
            }
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            Map<String, @Nullable Object> members = new HashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.START_OBJECT && (name.equals("before") || name.equals("after"))) {
                    Map<String, @Nullable Object> row = new LinkedHashMap<>();
                    for (String column = nextColumn(parser); column != null; column = nextColumn(parser)) {
                        row.put(column, JsonTree.read(parser, parser.nextToken()));
                    }
                    members.put(name, row);
                } else if (!name.equals(COLUMNS)) {
                    members.put(name, JsonTree.read(parser, token));
                } else if (token == JsonToken.START_OBJECT) {
                    int from = (int) parser.currentTokenLocation().getByteOffset();
                    while (nextColumn(parser) != null) {
                        parser.nextToken();
                        parser.skipChildren();
                    }
                    int to = (int) parser.currentLocation().getByteOffset();
                    members.put(name, Utf8.decode(bytes, start + from, to - from));
                }
            }
            if (parser.nextToken() != null) {
                throw new DecodeException("more JSON follows the event");
            }
            return new Members(members);
        } catch (JsonProcessingException e) {
            throw Jackson.failure(e, parser)
                    .at(
                            e.getLocation() == null
                                    ? 0
                                    : Math.max(0, e.getLocation().getByteOffset()));
        }
    }

    private @Nullable String nextColumn(JsonParser parser) throws IOException {
        String name = parser.nextFieldName();
        if (name != null && parser.getParsingContext().getEntryCount() > maxColumns) {
            throw Limits.tooManyColumns(maxColumns);
        }
        return name;
    }

    private ChangeEvent event(Members line, int length) {
        ChangeEvent.Kind kind = line.word("kind", KINDS);
        Source source = source(line.object("source"));
        return switch (kind) {
            case ROW -> change(line, length).source(source).build();
            case SCHEMA_CHANGE ->
                new SchemaChange(line.word("type", DDL_TYPES), line.table(), line.text("sql"), source);
            case TRUNCATE -> new Truncate(line.table(), line.text("sql"), source);
            case STATEMENT -> new Statement(line.table(), line.text("sql"), line.isTrue("rowsMissing"), source);
            case TRANSACTION -> new TransactionMark(line.word("type", MARKS), line.text("id"), source);
            case HEARTBEAT -> new Heartbeat(source);
        };
    }

    private RowChange.Builder change(Members line, int length) {
        Operation operation = line.word("op", OPERATIONS);
        boolean isDelete = operation == Operation.DELETE;
        if (line.has("after") == isDelete || (operation != Operation.UPDATE && line.has("before") != isDelete)) {
            throw new DecodeException("'before' and 'after' do not suit the " + operation).in(line.table());
        }
        RowSchema schema = schema(line);
        ValueReader values = new ValueReader(length, keepsInvalidDates);
        RowChange.Builder change = RowChange.builder(
                        operation, image(line, "before", schema, values), image(line, "after", schema, values))
                .snapshot(line.isTrue("snapshot"));
        line.object("source").ifNumber("row", index -> change.rowIndex(Math.toIntExact(index)));
        return change;
    }

    private static @Nullable RowImage image(Members line, String name, RowSchema schema, ValueReader values) {
        return line.has(name)
                ? values.row(
                        line.object(name), schema, line.object("valueTypes").get(name))
                : null;
    }

    private RowSchema schema(Members line) {
        if (!line.has(COLUMNS)) {
            return untypedSchema(line);
        }
        String columns = line.text(COLUMNS);
        String key = TypeWriter.table(line.table())
                + JsonOutput.quoteAll(line.texts("key"))
                + line.isTrue("wholeRows")
                + columns;
        return schemas.get(key, unused -> {
            byte[] json = columns.getBytes(UTF_8);
            return TypeReader.schema(line, Members.of(JsonTree.parse(json, 0, json.length), COLUMNS));
        });
    }

    private RowSchema untypedSchema(Members line) {
        if (!readsUntypedRows) {
            throw new DecodeException(
                            "the line has no object 'columns', so its decimals, times and bytes cannot be told from text")
                    .advise("decode the original messages again, or set " + UNTYPED_ROWS.key()
                            + "=true to read such values as strings")
                    .in(line.table());
        }
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        for (String image : List.of("before", "after")) {
            line.object(image).all().keySet().forEach(name -> columns.put(name, "Any"));
        }
        return TypeReader.schema(line, new Members(columns));
    }

    private static Source source(Members members) {
        Source.Builder source = Source.builder().gtid(members.text("gtid"));
        ifTime(members, "time", source::timeMillis);
        ifTime(members, "captureTime", source::captureTimeMillis);
        members.ifNumber("serverId", source::serverId);
        if (members.has("file") != members.has("offset")) {
            throw new DecodeException("the source has only one of 'file' and 'offset'");
        }
        members.ifNumber("offset", offset -> source.position(members.text("file"), offset));
        Map<String, String> extras = new LinkedHashMap<>();
        members.object("extras").all().forEach((name, value) -> {
            if (!(value instanceof String text)) {
                throw Members.mustBe("extras", "an object of strings");
            }
            extras.put(Members.whole(name), Members.whole(text));
        });
        return source.extras(extras).build();
    }

    private static void ifTime(Members members, String name, LongConsumer millis) {
        try {
            if (members.has(name)) {
                millis.accept(ScalarReader.instant(members.text(name)).toEpochMilli());
            }
        } catch (DateTimeException | ArithmeticException e) {
            throw Members.mustBe(name, "an instant in ISO 8601");
        }
    }
}
