package io.changewire.json.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.framing.SchemaIdPrefix;
import io.changewire.json.debezium.EnvelopeGrammar.Dialect;
import io.changewire.json.io.Jackson;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each message to the decoder of its dialect. Each decoder refuses the others' changes, so the last one is simply
 * tried again, and only a failure costs a look at the message.
 */
final class DialectDecoder implements MessageDecoder {
    private final Options options;
    private final Map<Dialect, MessageDecoder> decoders = new EnumMap<>(Dialect.class);
    private Dialect dialect = Dialect.USUAL;
    private MessageDecoder last;

    DialectDecoder(Options options) {
        this.options = options;
        last = decoderOf(dialect);
    }

    @Override
    public List<ChangeEvent> decode(WireMessage framed) throws IOException {
        WireMessage message = SchemaIdPrefix.removeFrom(framed);
        try {
            return last.decode(message);
        } catch (DecodeException e) {
            Dialect found = dialectOf(message);
            if (found == dialect) {
                throw e;
            }
            dialect = found;
            last = decoderOf(found);
            return last.decode(message);
        }
    }

    /** It keeps nothing of the message, which may have failed for its size. */
    private static Dialect dialectOf(WireMessage message) {
        int start = Jackson.afterByteOrderMark(message);
        Dialect found = Dialect.USUAL;
        boolean hasRows = false;
        try (JsonParser parser = Jackson.parser(message.array(), start, message.end() - start)) {
            parser.nextToken();
            for (JsonToken token = parser.nextValue(); token != null; token = parser.nextValue()) {
                String name = token.isStructEnd() ? "" : String.valueOf(parser.currentName());
                if (name.equals("specversion")) {
                    return Dialect.CLOUD_EVENTS;
                }
                if (name.equals("connector") && parser.getText().equals(MongoDbDecoder.CONNECTOR)) {
                    found = Dialect.MONGODB;
                }
                if (token.isStructStart() && !name.equals("payload") && !name.equals("source")) {
                    hasRows |= name.equals("before") || name.equals("after");
                    parser.skipChildren();
                }
            }
        } catch (IOException e) {
            // What came before the damage picks the decoder that reports it.
        }
        return hasRows ? Dialect.USUAL : found;
    }

    private MessageDecoder decoderOf(Dialect wanted) {
        return decoders.computeIfAbsent(
                wanted,
                unused -> wanted == Dialect.MONGODB
                        ? new MongoDbDecoder(new EnvelopeGrammar(wanted), options)
                        : new DebeziumJsonDecoder(new EnvelopeGrammar(wanted), options));
    }
}
