package io.changewire.internal.table;

/** The extras that a decoder adds to a schema change's source, for codec-tables. Each is spelled as SQL. */
public final class DdlExtras {
    /** The table after the statement, as Debezium's {@code tableChanges} tell it: a list of columns and the key. */
    public static final String DEFINITION = "table-definition";

    /** The names in the statement that the option {@code exclude-columns} takes out of rows. */
    public static final String EXCLUDED = "excluded-columns";

    /** The names in the statement whose values the option {@code hash-columns} replaces. */
    public static final String HASHED = "hashed-columns";

    private DdlExtras() {}

    /** A name between backticks. */
    public static String quoted(String name) {
        return '`' + name.replace("`", "``") + '`';
    }
}
