package io.changewire;

/** What a {@link RowChange} did to its row. A snapshot row is an insert. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE
}
