package io.changewire;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a message cannot be had: its registry is down, refuses the login or does not know the id. The message
 * may well be good, so this is no {@link DecodeException}, and code that skips bad messages will not skip it.
 */
public final class SchemaUnavailableException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    /** A failure whose text and cause hold no secret. */
    public SchemaUnavailableException(String message, @Nullable Throwable cause) {
        super(Messages.printable(message), cause);
    }
}
