package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.WireMessage;
import io.changewire.spi.ByteRun;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JSON formats, and how to tell them apart. They share member names, so one place decides for all of them. */
public enum JsonFormat {
    CANAL,
    DEBEZIUM,
    MAXWELL,
    OGG;

    private static final ByteRun CANALS_START = ByteRun.of("{\"data\":[");
    private static final ByteRun CONNECTS_START = ByteRun.of("{\"schema\":{");
    private static final ByteRun DEBEZIUMS_START = ByteRun.of("{\"before\":");
    private static final Pattern MAXWELLS_TYPE =
            Pattern.compile("insert|update|delete|(bootstrap|table|database)-[a-z]+");
    private static final Pattern CANALS_TYPE = Pattern.compile("[A-Z_]+");

    public String id() {
        return name().toLowerCase(Locale.ROOT) + "-json";
    }

    /** Whether the message is in this format, going by the first member that tells. */
    public boolean recognizes(WireMessage message) throws IOException {
        // These starts spare the parser. GoldenGate has a before too, but writes its table first.
        if (CANALS_START.isAt(message.array(), message.offset(), message.end())) {
            return this == CANAL;
        }
        if (CONNECTS_START.isAt(message.array(), message.offset(), message.end())
                || DEBEZIUMS_START.isAt(message.array(), message.offset(), message.end())) {
            return this == DEBEZIUM;
        }
        int start = Jackson.afterByteOrderMark(message);
        if (start == message.end()
                || (message.array()[start] != '{' && !Character.isWhitespace(message.array()[start]))) {
            return false;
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
            case "op_type", "op_ts", "primary_keys" -> OGG;
            case "op", "databaseName", "tableChanges", "event_count", "data_collections" -> DEBEZIUM;
            case "payload" -> token == JsonToken.START_OBJECT || token == JsonToken.VALUE_NULL ? DEBEZIUM : null;
            case "schema" -> token == JsonToken.START_OBJECT ? DEBEZIUM : null;
            case "status" ->
                token == JsonToken.VALUE_STRING && List.of("BEGIN", "END").contains(parser.getText()) ? DEBEZIUM : null;
            default -> null;
        };
    }
}
