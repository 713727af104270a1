package io.changewire.tables;

/**
 * A change as its statement asked for it.
 *
 * @param conditional whether it had IF EXISTS or IF NOT EXISTS, and so does nothing where it cannot apply
 */
record Clause(TableChange change, boolean conditional) {
    static Clause of(TableChange change) {
        return new Clause(change, false);
    }
}
