package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.framing.SchemaIdPrefix;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JSON formats, and how to tell them apart. They share member names, so one place decides for all of them. */
public enum JsonFormat {
    ALIYUN,
    CANAL,
    DEBEZIUM,
    DMS,
    MAXWELL,
    OGG,
    /** Changewire's own, {@code json}. */
    EVENTS;

    // What producers write first, which spares the parser: members that tell nothing, and then one that does.
    private static final List<ByteRun> NAMES = List.of(ByteRun.of("\"database\":\""), ByteRun.of("\"table\":\""));
    private static final ByteRun TICDCS_ID = ByteRun.of("\"id\":0,");
    private static final List<Sign> SIGNS = List.of(
            new Sign("\"data\":[", CANAL),
            new Sign("\"schema\":{\"type\"", DEBEZIUM),
            new Sign("\"type\":\"insert\"", MAXWELL),
            new Sign("\"type\":\"update\"", MAXWELL),
            new Sign("\"type\":\"delete\"", MAXWELL),
            new Sign("\"op_type\":", OGG),
            new Sign("\"schema\":{\"dataColumn\"", ALIYUN),
            new Sign("\"pkNames\":", CANAL),
            new Sign("\"kind\":\"row\"", EVENTS));
    private static final ByteRun CANALS_START = ByteRun.of("{\"data\":[");
    // GoldenGate has a before too, but writes its table first.
    private static final ByteRun DEBEZIUMS_START = ByteRun.of("{\"before\":");
    private static final ByteRun DMS_START = ByteRun.of("{\"data\":{");
    private static final ByteRun DMS_METADATA = ByteRun.of("\"metadata\":{\"timestamp\":");
    private static final ByteRun DMS_RECORD_TYPE = ByteRun.of(",\"record-type\":");
    private static final List<String> ALIYUNS_SCHEMA = List.of("dataColumn", "primaryKey", "source");
    private static final List<String> ALIYUNS_PAYLOAD =
            List.of("before", "after", "ddl", "sequenceId", "scn", "timestamp");
    private static final Pattern MAXWELLS_TYPE =
            Pattern.compile("insert|update|delete|(bootstrap|table|database)-[a-z]+");
    private static final Pattern EVENT_KIND =
            Pattern.compile("row|schema-change|truncate|statement|transaction|heartbeat");
    private static final Pattern CANALS_TYPE = Pattern.compile("[A-Z_]+");

    public String id() {
        return this == EVENTS ? "json" : name().toLowerCase(Locale.ROOT) + "-json";
    }

    /** Whether the message is in this format, going by the first member that tells. */
    public boolean recognizes(WireMessage message) throws IOException {
        if (isRuledOut(message)) {
            return false;
        }
        JsonFormat usual = toldByUsualStart(message.array(), message.offset(), message.end());
        if (usual != null) {
            return usual == this;
        }
        int start = Jackson.afterByteOrderMark(message);
        if (start < message.end() && message.array()[start] == 0 && this == DEBEZIUM) {
            WireMessage json = SchemaIdPrefix.removeFrom(message);
            return json.length() < message.length() && recognizes(json);
        }
        if (start == message.end()
                || (message.array()[start] != '{' && !Character.isWhitespace(message.array()[start]))) {
            return false;
        }
        if (FlatMarkers.endWithOne(message)) {
            return this == DEBEZIUM;
        }
        try (JsonParser parser = Jackson.parser(message.array(), start, message.end() - start)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            boolean onlyTime = false;
            int count = 0;
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                onlyTime = count++ == 0 && name.equals("ts_ms");
                JsonFormat format = toldBy(name, parser.nextToken(), parser);
                if (format != null) {
                    return format == this;
                }
                parser.skipChildren();
            }
            // That is Debezium's heartbeat.
            return onlyTime && this == DEBEZIUM;
        }
    }

    /** A look at a few bytes, which is all that the main formats' messages pay for the rarer formats. */
    private boolean isRuledOut(WireMessage message) {
        if (message.length() <= 2) {
            return false;
        }
        byte[] bytes = message.array();
        boolean compact = bytes[message.offset() + 1] == '"';
        byte initial = bytes[message.offset() + 2];
        byte beforeLast = bytes[message.end() - 2];
        return switch (this) {
            // Format json writes its kind first.
            case EVENTS -> compact && initial != 'k';
            // Aliyun's members are schema, payload and version.
            case ALIYUN -> compact && initial != 's' && initial != 'p' && initial != 'v';
            // Each of DMS's members is an object or null.
            case DMS -> beforeLast != '}' && beforeLast != 'l' && beforeLast > ' ';
            default -> false;
        };
    }

    private static @Nullable JsonFormat toldByUsualStart(byte[] bytes, int start, int end) {
        if (start == end || bytes[start] != '{') {
            return null;
        }
        if (CANALS_START.isAt(bytes, start, end)) {
            return CANAL;
        }
        if (DEBEZIUMS_START.isAt(bytes, start, end)) {
            return DEBEZIUM;
        }
        int at = start + 1 + (TICDCS_ID.isAt(bytes, start + 1, end) ? TICDCS_ID.length() : 0);
        for (ByteRun name : NAMES) {
            if (name.isAt(bytes, at, end)) {
                int quote = Bytes.indexOf(bytes, at + name.length(), end, '"');
                if (bytes[quote - 1] == '\\') {
                    return null;
                }
                at = quote + "\",".length();
            }
        }
        for (Sign sign : SIGNS) {
            if (sign.member.isAt(bytes, at, end)) {
                return sign.format;
            }
        }
        return DMS_START.isAt(bytes, start, end) && endsInDmsMetadata(bytes, start, end) ? DMS : null;
    }

    /** DMS writes its row first, and then an object of scalars that tells. */
    private static boolean endsInDmsMetadata(byte[] bytes, int start, int end) {
        int brace = end - 1;
        while (bytes[brace] != '{') {
            brace--;
        }
        int member = brace - "\"metadata\":".length();
        return member > start
                && DMS_METADATA.isAt(bytes, member, end)
                && DMS_RECORD_TYPE.isAt(bytes, Bytes.indexOf(bytes, brace, end, ','), end);
    }

    private static @Nullable JsonFormat toldByMetadata(JsonParser parser) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (name.equals("record-type")) {
                return DMS;
            }
            parser.nextToken();
            parser.skipChildren();
        }
        return null;
    }

    /** Aliyun has a schema and a payload as Kafka Connect has, with other members. An empty schema tells nothing. */
    private static @Nullable JsonFormat toldBySchema(JsonParser parser) throws IOException {
        String first = parser.nextFieldName();
        return first == null ? null : ALIYUNS_SCHEMA.contains(first) ? ALIYUN : DEBEZIUM;
    }

    /** Aliyun's operations are words, and Debezium's are letters. */
    private static JsonFormat toldByPayload(JsonParser parser) throws IOException {
        String name = parser.nextFieldName();
        while (name != null && ALIYUNS_PAYLOAD.contains(name)) {
            parser.nextToken();
            parser.skipChildren();
            name = parser.nextFieldName();
        }
        String op = "op".equals(name) ? parser.nextTextValue() : null;
        return op != null && op.length() > 1 ? ALIYUN : DEBEZIUM;
    }

    private static @Nullable JsonFormat toldBy(String name, JsonToken token, JsonParser parser) throws IOException {
        return switch (name) {
            case "mysqlType", "sqlType", "pkNames", "isDdl" -> CANAL;
            case "data" -> token == JsonToken.START_ARRAY ? CANAL : null;
            case "type" -> {
                String type = token == JsonToken.VALUE_STRING ? parser.getText() : "";
                yield CANALS_TYPE.matcher(type).matches()
                        ? CANAL
                        : MAXWELLS_TYPE.matcher(type).matches() ? MAXWELL : null;
            }
            case "kind" ->
                token == JsonToken.VALUE_STRING
                                && EVENT_KIND.matcher(parser.getText()).matches()
                        ? EVENTS
                        : null;
            case "op_type", "op_ts", "primary_keys" -> OGG;
            case "op",
                    "databaseName",
                    "tableChanges",
                    "event_count",
                    "data_collections",
                    "historyRecord",
                    "iodebeziumop" -> DEBEZIUM;
            case "payload" ->
                token == JsonToken.START_OBJECT
                        ? toldByPayload(parser)
                        : token == JsonToken.VALUE_NULL ? DEBEZIUM : null;
            case "schema" -> token == JsonToken.START_OBJECT ? toldBySchema(parser) : null;
            case "metadata" -> token == JsonToken.START_OBJECT ? toldByMetadata(parser) : null;
            case "status" ->
                token == JsonToken.VALUE_STRING && List.of("BEGIN", "END").contains(parser.getText()) ? DEBEZIUM : null;
            default -> FlatMarkers.isMarker(name) ? DEBEZIUM : null;
        };
    }

    private record Sign(ByteRun member, JsonFormat format) {
        Sign(String member, JsonFormat format) {
            this(ByteRun.of(member), format);
        }
    }
}
