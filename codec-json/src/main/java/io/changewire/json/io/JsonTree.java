package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.DecodeException;
import io.changewire.WireMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** JSON as maps, lists, strings, nulls and {@link Bare} text. Unlike databind's tree, it costs nothing at start-up. */
public final class JsonTree {
    private JsonTree() {}

    /** A number, true or false, exactly as it was written. */
    public record Bare(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    /** The tree of JSON that Jackson has accepted before. */
    public static @Nullable Object parse(byte[] bytes, int offset, int length) {
        try (JsonParser parser = Jackson.parser(bytes, offset, length)) {
            return read(parser, parser.nextToken());
        } catch (IOException e) {
            throw new DecodeException("the JSON is malformed");
        }
    }

    /** The members of a message that may be anything; none unless it starts with a JSON object. */
    public static Map<String, @Nullable Object> membersOfUnchecked(WireMessage message) {
        int start = Jackson.afterByteOrderMark(message);
        try (JsonParser parser = Jackson.parser(message.array(), start, message.end() - start)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    ? members(read(parser, JsonToken.START_OBJECT))
                    : Map.of();
        } catch (IOException e) {
            return Map.of();
        }
    }

    /** Appends a tree's JSON. */
    public static JsonOutput write(@Nullable Object node, JsonOutput out) {
        if (node instanceof Map) {
            out.raw('{');
            members(node)
                    .forEach((name, value) ->
                            write(value, out.string(name).raw(':')).raw(','));
            return out.close('}');
        }
        if (node instanceof List<?> elements) {
            out.raw('[');
            elements.forEach(element -> write(element, out).raw(','));
            return out.close(']');
        }
        return node == null
                ? out.nullValue()
                : node instanceof Bare bare ? out.raw(bare.text) : out.string((String) node);
    }

    /** The members of an object; none for anything else. */
    @SuppressWarnings("unchecked") // The tree has no other kind of map.
    public static Map<String, @Nullable Object> members(@Nullable Object node) {
        return node instanceof Map<?, ?> map ? (Map<String, @Nullable Object>) map : Map.of();
    }

    /** The text of a scalar; empty for anything else. */
    public static String text(@Nullable Object node) {
        return node instanceof Bare bare ? bare.text : node instanceof String text ? text : "";
    }

    /** The scalar members of an object, as text. */
    public static Map<String, String> scalars(@Nullable Object node) {
        Map<String, String> scalars = new LinkedHashMap<>();
        members(node).forEach((name, value) -> {
            if (value instanceof Bare || value instanceof String) {
                scalars.put(name, text(value));
            }
        });
        return scalars;
    }

    /** The scalar members of a JSON object that Jackson has accepted before, as text. */
    public static Map<String, String> scalarsOf(byte[] json) {
        Map<String, String> scalars = new LinkedHashMap<>();
        forEachScalar(json, scalars::put);
        return scalars;
    }

    /** As {@link #scalarsOf}, without the map. */
    public static void forEachScalar(byte[] json, BiConsumer<String, String> action) {
        try (JsonParser parser = Jackson.parser(json, 0, json.length)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                    action.accept(name, parser.getText());
                }
                parser.skipChildren();
            }
        } catch (IOException e) {
            throw new DecodeException("the JSON is malformed");
        }
    }

    /** The tree of the value that starts with the parser's current token. */
    public static @Nullable Object read(JsonParser parser, JsonToken token) throws IOException {
        if (token == JsonToken.START_OBJECT) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                members.put(name, read(parser, parser.nextToken()));
            }
            return members;
        }
        if (token == JsonToken.START_ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                elements.add(read(parser, next));
            }
            return elements;
        }
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        return token == JsonToken.VALUE_STRING ? parser.getText() : new Bare(parser.getText());
    }
}
