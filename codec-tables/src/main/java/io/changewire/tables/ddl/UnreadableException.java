package io.changewire.tables.ddl;

import io.changewire.tables.TableChange.Unknown;
import java.io.Serial;

/** A statement whose effect cannot be told. Its message becomes the reason of an {@link Unknown}. */
final class UnreadableException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    UnreadableException(String reason) {
        super(reason, null, false, false);
    }
}
