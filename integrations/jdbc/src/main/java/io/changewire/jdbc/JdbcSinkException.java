package io.changewire.jdbc;

import io.changewire.internal.error.Messages;
import java.io.Serial;

/**
 * A {@link JdbcSink} cannot go on. Nothing is lost: the target holds whole transactions, each with its offsets. The text
 * holds no row value and no password. A driver's exception can hold both, so it is not kept as the cause.
 */
public final class JdbcSinkException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    JdbcSinkException(String message) {
        super(Messages.printable(message));
    }
}
