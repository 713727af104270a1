package io.changewire.tables;

import java.io.Serial;

/** A statement whose effect cannot be told. It becomes a {@link TableChange.Unknown}. */
final class UnreadableException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final String reason;

    UnreadableException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
