package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import java.io.IOException;

/** Jackson as the JSON formats use it. */
public final class Jackson {
    private static final ByteRun BYTE_ORDER_MARK = ByteRun.of("\uFEFF");

    // For small reads, by any thread.
    private static final MessageParsers SHARED = new MessageParsers();

    private Jackson() {}

    /** Where a message's JSON starts. A console producer passes on the mark of the file that it reads. */
    public static int afterByteOrderMark(WireMessage message) {
        boolean marked = BYTE_ORDER_MARK.isAt(message.array(), message.offset(), message.end());
        return message.offset() + (marked ? BYTE_ORDER_MARK.length() : 0);
    }

    /** A parser of part of a message. */
    public static JsonParser parser(byte[] bytes, int offset, int length) throws IOException {
        return SHARED.open(bytes, offset, length, length);
    }

    /** A factory for files as people save them: in any Unicode encoding, and perhaps with comments. */
    static JsonFactory forFiles(int maxMessageBytes) {
        // One level more, for an array around the messages.
        return common(maxMessageBytes, Limits.MAX_NESTING + 1)
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
                .build();
    }

    /** A factory for single messages. They are UTF-8, since other encodings give no byte offsets. */
    static JsonFactory forMessages() {
        return common(Integer.MAX_VALUE, Limits.MAX_NESTING)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .build();
    }

    private static JsonFactoryBuilder common(int maxLength, int maxNesting) {
        return new JsonFactoryBuilder()
                // Canal 1.1.6 writes control characters raw.
                .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                // Numbers stay text here, and meet our own limit when they are read.
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(maxLength)
                        .maxNumberLength(maxLength)
                        .maxNestingDepth(maxNesting)
                        .build());
    }

    /** What went wrong, in words of our own: Jackson's quote the input. */
    public static DecodeException failure(JsonProcessingException e, JsonParser parser) {
        if (e instanceof StreamConstraintsException) {
            return new DecodeException(
                    parser.getParsingContext().getNestingDepth() > Limits.MAX_NESTING
                            ? "the JSON is nested deeper than the limit of " + Limits.MAX_NESTING
                            : "a name or a value in the JSON is longer than the limit");
        }
        // Jackson has no type for bad UTF-8, nor for an end between two members. Its words only choose among ours.
        String text = String.valueOf(e.getOriginalMessage());
        if (text.startsWith("Unexpected end-of-input")) {
            return new DecodeException("the JSON is truncated");
        }
        return new DecodeException(
                text.startsWith("Invalid UTF-8") ? "the bytes are not JSON in UTF-8" : "the JSON is malformed");
    }
}
