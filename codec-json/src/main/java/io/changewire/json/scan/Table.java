package io.changewire.json.scan;

/** What a format makes of a {@link Definition}. A shape keeps it, so it must depend on nothing else in the message. */
public interface Table {
    /** Whether this table would be the same whatever integer the member has for the column. */
    default boolean ignores(Grammar.Member byColumn, int column) {
        return false;
    }
}
