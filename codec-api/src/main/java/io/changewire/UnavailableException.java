package io.changewire;

import io.changewire.internal.error.Messages;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * Something that a message needs cannot be had, such as its schema, the library of its compression, or an option
 * such as {@code repeated-times}. The message may well be good, so this is no {@link DecodeException}, and code that skips bad messages will not skip it.
 */
public sealed class UnavailableException extends RuntimeException permits SchemaUnavailableException {
    @Serial
    private static final long serialVersionUID = 1;

    /** A failure whose text and cause hold no secret. */
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(Messages.printable(message), cause);
    }
}
