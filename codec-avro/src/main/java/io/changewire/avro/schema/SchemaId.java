package io.changewire.avro.schema;

import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a message names its writer's schema.
 *
 * @param kind which kind of name it is
 * @param high the first half of a GUID; otherwise 0
 * @param low the id, the fingerprint, or the second half of a GUID
 */
public record SchemaId(Kind kind, long high, long low) {
    /** The name alone, as in the name of a file or in a URL. */
    String text() {
        return switch (kind) {
            case ID -> Long.toString(low);
            case GUID -> new UUID(high, low).toString();
            case FINGERPRINT -> HexFormat.of().toHexDigits(low);
        };
    }

    // Written out for a quick start, as in TableId.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SchemaId that && low == that.low && high == that.high && kind == that.kind;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(high * 31 + low);
    }

    @Override
    public String toString() {
        return "schema " + kind.name().toLowerCase(Locale.ROOT) + " " + text();
    }

    /** The kinds of name. */
    public enum Kind {
        ID,
        GUID,
        FINGERPRINT
    }
}
