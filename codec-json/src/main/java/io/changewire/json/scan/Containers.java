package io.changewire.json.scan;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.Limits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.json.io.MessageParsers;
import java.io.IOException;

/** Measures an object or an array that is a column's value. Jackson reads any that holds more than scalars. */
final class Containers {
    // Well inside the limit, whose count the message's own levels share.
    private static final int DEEPEST = Limits.MAX_NESTING / 2;

    // Well inside Jackson's limit for a name.
    private static final int LONGEST_FLAT = 1 << 14;

    // A container's size is not known before it is read.
    private static final int USUAL_BYTES = 256;

    private final MessageParsers parsers;

    Containers(MessageParsers parsers) {
        this.parsers = parsers;
    }

    /** The container's token, or {@link Tokens#MISS}. */
    long measure(byte[] bytes, int at, int end) {
        if (at >= end || (bytes[at] != '{' && bytes[at] != '[')) {
            return Tokens.MISS;
        }
        int flatEnd = endOfFlat(bytes, at);
        if (flatEnd != Step.MISS && flatEnd - at <= LONGEST_FLAT) {
            return Cells.tagged(Cells.span(at, flatEnd - at), Tokens.CONTAINER);
        }
        try (JsonParser parser = parsers.open(bytes, at, end - at, USUAL_BYTES)) {
            int depth = 0;
            do {
                JsonToken token = parser.nextToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            } while (depth > 0 && depth <= DEEPEST);
            int length = (int) parser.currentLocation().getByteOffset();
            return depth > 0 || !Utf8.isValid(bytes, at, length)
                    ? Tokens.MISS
                    : Cells.tagged(Cells.span(at, length), Tokens.CONTAINER);
        } catch (IOException e) {
            return Tokens.MISS;
        }
    }

    /** The end of a container of scalars without white space. Opening a parser for one costs more than its whole row. */
    private static int endOfFlat(byte[] bytes, int start) {
        boolean isObject = bytes[start] == '{';
        int close = isObject ? '}' : ']';
        if (bytes[start + 1] == close) {
            return start + 2;
        }
        int at = start;
        do {
            if (isObject) {
                at = endOfPlainName(bytes, at + 1);
                if (at == Step.MISS || bytes[at] != ':') {
                    return Step.MISS;
                }
            }
            at = endOfScalar(bytes, at + 1);
        } while (at != Step.MISS && bytes[at] == ',');
        return at != Step.MISS && bytes[at] == close ? at + 1 : Step.MISS;
    }

    /** Jackson is stricter with the escapes of a name than with those of a value, so such a name is left to it. */
    private static int endOfPlainName(byte[] bytes, int at) {
        long token = bytes[at] == '"' ? TokenMatcher.measure(bytes, at) : Tokens.MISS;
        return token == Tokens.MISS || Cells.tag(token) == Tokens.ESCAPED ? Step.MISS : Tokens.endOf(token, at);
    }

    private static int endOfScalar(byte[] bytes, int at) {
        long token = TokenMatcher.measure(bytes, at);
        return token == Tokens.MISS ? Step.MISS : Tokens.endOf(token, at);
    }
}
