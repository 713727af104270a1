package io.changewire.tables.ddl;

import io.changewire.tables.TableChange;

/**
 * A change as its statement asked for it.
 *
 * @param conditional whether it had IF EXISTS or IF NOT EXISTS, and so does nothing where it cannot apply
 */
public record Clause(TableChange change, boolean conditional) {
    public static Clause of(TableChange change) {
        return new Clause(change, false);
    }
}
