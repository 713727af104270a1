package io.changewire.internal.table;

/** The extras that a decoder adds to a schema change's source, for codec-tables. Each is spelled as SQL. */
public final class DdlExtras {
    /** The table after the statement, as Debezium's {@code tableChanges} tell it: a list of columns and the key. */
    public static final String DEFINITION = "table-definition";

    /** The names in the statement that the option {@code exclude-columns} takes out of rows. */
    public static final String EXCLUDED = "excluded-columns";

    /** The names in the statement whose values the option {@code hash-columns} replaces. */
    public static final String HASHED = "hashed-columns";

    /** What a statement that was cut to its outline says of foreign keys and the engine, as clauses of an ALTER TABLE. */
    public static final String FOREIGN_KEYS = "foreign-keys";

    /** The tables that a wanted table's statement refers to, and that the table filters leave out. */
    public static final String UNREAD_PARENTS = "unread-parents";

    private DdlExtras() {}
}
