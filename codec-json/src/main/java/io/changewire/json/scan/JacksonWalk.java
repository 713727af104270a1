package io.changewire.json.scan;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.json.io.Jackson;
import io.changewire.json.scan.Grammar.Member;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one message with Jackson, and notes where its values lie, from which a {@link Shape} can be learned. */
final class JacksonWalk {
    /**
     * A part of the message that may differ between messages of one shape.
     *
     * @param member null for a scalar that the grammar does not name
     */
    record Part(String name, @Nullable Member member, Shape.Kind kind, int start, int end) {
        Part(Member member, Shape.Kind kind, int start, int end) {
            this(member.name, member, kind, start, end);
        }

        int slot() {
            return member == null ? -1 : member.slot;
        }
    }

    private static final int MOST_UNKNOWN_MEMBERS = 1024;

    final Definition definition;
    final List<Part> parts = new ArrayList<>(32);

    private final Scan<?> scan;
    private final JsonParser parser;
    private final byte[] bytes;
    private final int origin;
    private final int maxColumns;
    private final RowCollector rows;

    /** A walk with a parser that starts at index {@code origin} of the message's array. */
    JacksonWalk(Grammar grammar, Scan<?> scan, JsonParser parser, int origin, int maxColumns) {
        this.scan = scan;
        this.parser = parser;
        this.origin = origin;
        this.maxColumns = maxColumns;
        bytes = scan.bytes;
        definition = new Definition(grammar);
        rows = new RowCollector(grammar.rowSlots, maxColumns);
    }

    void readMessage(Grammar grammar) throws IOException {
        // Jackson lets some bad sequences pass, and can take the key FF 64 for "d".
        int valid = Utf8.skipValid(bytes, origin, scan.length);
        if (valid < scan.length) {
            throw new DecodeException("the bytes are not JSON in UTF-8, or are truncated").at(valid);
        }
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw failure("the message is not a JSON object");
            }
            if (grammar.wholeRow != null) {
                readMember(grammar.wholeRow, JsonToken.START_OBJECT);
            } else {
                readObject(grammar.root);
            }
            if (parser.nextToken() != null) {
                throw failure("more JSON follows the message");
            }
        } catch (JsonProcessingException e) {
            throw Jackson.failure(e, parser).at(Math.min(offsetOf(parser.currentLocation()), scan.length));
        }
        parts.add(new Part("", null, Shape.Kind.END, scan.length, scan.length));
        rows.bind(scan, definition.columns);
        for (Object value : definition.values) {
            if (value instanceof ByColumn byColumn) {
                byColumn.bind(definition.columns);
            }
        }
    }

    private void readObject(Member object) throws IOException {
        Set<String> unknownNames = new HashSet<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            Member member = object.members.get(name);
            if (member == null ? !unknownNames.add(name) : isAlreadyRead(member)) {
                throw failure("the message has a duplicate key")
                        .advise(member == null ? "it is not one of the format's" : "it is '" + name + "'");
            }
            // So many members can only be the columns of a flattened row.
            if (unknownNames.size() > MOST_UNKNOWN_MEMBERS && unknownNames.size() > maxColumns) {
                throw Limits.tooManyColumns(maxColumns).at(tokenStart());
            }
            JsonToken token = parser.nextToken();
            definition.hasUnknownMembers |= member == null;
            if (member != null) {
                readMember(member, token);
            } else if (token.isStructStart()) {
                definition.hasUnknownContainers = true;
                parser.skipChildren();
            } else {
                readScalar(name, null, token);
            }
        }
    }

    private boolean isAlreadyRead(Member member) {
        return switch (member.role) {
            case SCALAR, OBJECT -> scan.has(member);
            case ROWS -> rows.has(member.slot);
            case BY_COLUMN, NAMES, DEFINITION -> definition.has(member);
        };
    }

    private void readMember(Member member, JsonToken token) throws IOException {
        int start = tokenStart();
        switch (member.role) {
            case SCALAR -> {
                expect(token.isScalarValue(), member, "a string, a number or a boolean");
                scan.values[member.slot] = readScalar(member.name, member, token);
            }
            case ROWS -> {
                readRows(member, token, start);
                parts.add(new Part(
                        member, Shape.Kind.ROWS, start, token == JsonToken.VALUE_NULL ? start + 4 : position()));
            }
            case OBJECT -> readNested(member, token, start);
            case BY_COLUMN, NAMES, DEFINITION ->
                definition.values[member.slot] =
                        token == JsonToken.VALUE_NULL ? Definition.NULL : readDefinition(member, token, start);
        }
    }

    private void readNested(Member member, JsonToken token, int start) throws IOException {
        if (token == JsonToken.VALUE_NULL) {
            scan.values[member.slot] = Cells.NULL;
            parts.add(new Part(member, Shape.Kind.NULL, start, start + 4));
            return;
        }
        expect(token == JsonToken.START_OBJECT, member, "an object");
        parts.add(new Part(member, Shape.Kind.OBJECT_START, start, start));
        readObject(member);
        parts.add(new Part(member, Shape.Kind.OBJECT_END, position(), position()));
        scan.values[member.slot] = Cells.span(start, position() - start);
    }

    private Object readDefinition(Member member, JsonToken token, int start) throws IOException {
        if (member.role == Grammar.Role.BY_COLUMN) {
            expect(token == JsonToken.START_OBJECT, member, "an object");
            ByColumn byColumn = readByColumn(member, start);
            parts.add(new Part(member, Shape.Kind.MEMBERS, start, position()));
            return byColumn;
        }
        if (member.role == Grammar.Role.NAMES) {
            expect(token == JsonToken.START_ARRAY, member, "an array of strings");
            List<String> names = new ArrayList<>();
            while (parser.nextToken() == JsonToken.VALUE_STRING) {
                names.add(parser.getText());
            }
            expect(parser.currentToken() == JsonToken.END_ARRAY, member, "an array of strings");
            return names;
        }
        return Arrays.copyOfRange(bytes, start, Tokens.endOf(readValue(token), start));
    }

    private ByColumn readByColumn(Member member, int start) throws IOException {
        ByColumn byColumn = new ByColumn(member.name, bytes, start);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            expect(token.isScalarValue(), member, "an object of strings or numbers");
            byColumn.add(name, readValue(token));
            if (byColumn.size() > maxColumns) {
                throw Limits.tooManyColumns(maxColumns).at(tokenStart());
            }
        }
        return byColumn;
    }

    private void readRows(Member member, JsonToken token, int start) throws IOException {
        rows.startMember(member.slot, start);
        if (token == JsonToken.START_ARRAY) {
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                readRow(member, next);
            }
        } else if (token != JsonToken.VALUE_NULL) {
            readRow(member, token);
        }
    }

    private void readRow(Member member, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NULL) {
            rows.addNull();
            return;
        }
        expect(token == JsonToken.START_OBJECT, member, "rows, which are objects");
        int start = tokenStart();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            rows.addCell(name, readValue(parser.nextToken()));
        }
        rows.endRow(start, position());
    }

    private long readScalar(String name, @Nullable Member member, JsonToken token) throws IOException {
        int start = tokenStart();
        long value = readValue(token);
        parts.add(new Part(name, member, Shape.Kind.SCALAR, start, Tokens.endOf(value, start)));
        return value;
    }

    private long readValue(JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NULL) {
            return Cells.NULL;
        }
        int start = tokenStart();
        if (token == JsonToken.VALUE_STRING) {
            return Tokens.stringFoundAt(bytes, start + 1, scan.length);
        }
        if (token.isScalarValue()) {
            return Cells.tagged(Cells.span(start, parser.getTextLength()), Tokens.BARE);
        }
        parser.skipChildren();
        return Cells.tagged(Cells.span(start, position() - start), Tokens.CONTAINER);
    }

    private void expect(boolean found, Member member, String what) {
        if (!found) {
            throw failure("'" + member + "' must be " + what);
        }
    }

    private int tokenStart() {
        return offsetOf(parser.currentTokenLocation());
    }

    private int position() {
        return offsetOf(parser.currentLocation());
    }

    private int offsetOf(JsonLocation location) {
        return origin + (int) Math.max(location.getByteOffset(), 0);
    }

    private DecodeException failure(String reason) {
        return new DecodeException(reason).at(Math.min(tokenStart(), scan.length));
    }
}
