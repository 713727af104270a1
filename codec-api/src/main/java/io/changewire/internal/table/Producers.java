package io.changewire.internal.table;

import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.TableId;

/** The habits of databases and producers that a copy of their tables depends on, and how an event shows that it has them. */
public final class Producers {
    private Producers() {}

    /** MariaDB counts too. The other SQL databases give each table a schema's name. */
    public static boolean isMySql(TableId table) {
        return table.schema().isEmpty();
    }

    /** In MongoDB a field that a document lacks is NULL, and each document has fields of its own. */
    public static boolean isDocument(RowChange row) {
        return "mongodb".equals(row.source().extras().get("connector"));
    }

    public static boolean isFromDebezium(RowChange change) {
        return change.source().extras().containsKey("connector");
    }

    /** Debezium sends a change of key as a delete and an insert, at one position and with one row number. */
    public static boolean maySplit(RowChange change) {
        return change.source().position().isPresent() && isFromDebezium(change);
    }

    /** Aliyun can send an update as a delete of the old row, and an update without one. */
    public static boolean isHalfOfUpdate(RowChange change) {
        return (change.operation() == Operation.DELETE
                        || (change.operation() == Operation.UPDATE && change.before() == null))
                && change.source().extras().getOrDefault("op", "").startsWith("UPDATE_");
    }

    /** Only Debezium marks a snapshot's first row. */
    public static boolean startsSnapshot(RowChange row) {
        return row.source().extras().getOrDefault("snapshot", "").startsWith("first");
    }
}
