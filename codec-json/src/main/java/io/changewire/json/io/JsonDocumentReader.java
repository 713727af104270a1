package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.Framing;
import io.changewire.Limits;
import io.changewire.WireMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads JSON values in any layout, or the elements of arrays of them, and hands each on as compact UTF-8. */
final class JsonDocumentReader implements Framing.Reader {
    private final JsonFactory factory;
    private final JsonParser parser;
    private final int maxMessageBytes;
    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private boolean inArray;
    private long line = 1;

    JsonDocumentReader(InputStream in, int maxMessageBytes) throws IOException {
        this.maxMessageBytes = maxMessageBytes;
        factory = Jackson.forFiles(maxMessageBytes);
        parser = factory.createParser(in);
    }

    @Override
    public @Nullable WireMessage next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            line = parser.currentTokenLocation().getLineNr();
            return token == null ? null : copyValue();
        } catch (JsonProcessingException e) {
            line = parser.currentLocation().getLineNr();
            throw Jackson.failure(e).advise("JSON that is not one message a line cannot be read past a fault");
        }
    }

    private WireMessage copyValue() throws IOException {
        message.reset();
        try (JsonGenerator out = factory.createGenerator(message)) {
            int depth = 0;
            do {
                JsonToken token = parser.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    out.writeNumber(parser.getText()); // Every digit as it stands.
                } else {
                    out.copyCurrentEvent(parser);
                }
                if (message.size() > maxMessageBytes) {
                    throw Limits.messageTooLong(maxMessageBytes);
                }
            } while (depth > 0 && parser.nextToken() != null);
        }
        return WireMessage.of(message.toByteArray());
    }

    @Override
    public String location() {
        return "line " + line;
    }
}
