package io.changewire;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** The schema of a message cannot be had: its registry is down, refuses the login or does not know the id. */
public final class SchemaUnavailableException extends UnavailableException {
    @Serial
    private static final long serialVersionUID = 1;

    /** A failure whose text and cause hold no secret. */
    public SchemaUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
