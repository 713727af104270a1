package io.changewire.json.bind;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.deser.std.UntypedObjectDeserializer;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * A value that needs no more conversion, on its way through Jackson. It is a {@link RawValue} because Jackson
 * serializes any other embedded object when it buffers tokens, as it does for {@code @JsonUnwrapped}.
 */
final class Finished extends RawValue {
    Finished(Object value) {
        super(value, false);
    }

    /** The finished value that the parser is at, if it is at one. */
    static @Nullable Object at(JsonParser parser) throws IOException {
        return parser.getEmbeddedObject() instanceof Finished finished ? finished.rawValue() : null;
    }

    /** The deserializer of {@code Object}, which takes a finished value as it is. */
    static final class AsObject extends UntypedObjectDeserializer {
        @Serial
        private static final long serialVersionUID = 1;

        AsObject() {
            super((JavaType) null, (JavaType) null);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Object finished = at(parser);
            return finished != null ? finished : super.deserialize(parser, context);
        }
    }
}
