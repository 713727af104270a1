package io.changewire.internal.connect;

import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlText;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.Producers;
import org.jspecify.annotations.Nullable;

/** What a message of Debezium's schema-change topic did. It calls a rename an ALTER, and index DDL nothing at all. */
final class DebeziumDdl {
    private DebeziumDdl() {}

    /** The last part of an id such as {@code "shop"."orders"}: {@code source.table} lists all of a statement's tables. */
    static String tableName(@Nullable String id, String listed) {
        if (id == null || id.length() < 2 || !id.endsWith("\"")) {
            return listed;
        }
        int separator = id.lastIndexOf("\".\"", id.length() - 4);
        return id.substring(separator < 0 ? 1 : separator + 3, id.length() - 1).replace("\"\"", "\"");
    }

    static ChangeEvent event(TableId table, String sql, String changeType, Source source) {
        SchemaChange.Type said = switch (changeType) {
            case "CREATE", "ALTER", "DROP" -> SchemaChange.Type.valueOf(changeType);
            default -> SchemaChange.Type.OTHER;
        };
        ChangeEvent event = SqlText.ddl(table, sql, said, source);
        // Outside MySQL, an ALTER TABLE can also RENAME a partition, or a column without the word COLUMN.
        boolean renamesAPart = !Producers.isMySql(table)
                && event instanceof SchemaChange change
                && change.type() == SchemaChange.Type.RENAME
                && isAlterWithoutRenameTo(new SqlWords(sql));
        return renamesAPart ? new SchemaChange(SchemaChange.Type.ALTER, table, sql, source) : event;
    }

    private static boolean isAlterWithoutRenameTo(SqlWords words) {
        if (!words.take("alter")) {
            return false;
        }
        for (; words.hasMore(); words.skip()) {
            if (words.take("rename", "to")) {
                return false;
            }
        }
        return true;
    }
}
