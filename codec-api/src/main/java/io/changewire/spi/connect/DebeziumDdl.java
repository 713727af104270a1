package io.changewire.spi.connect;

import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.spi.mysql.CanalEventType;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a message of Debezium's schema-change topic did. It calls a rename an ALTER, and index DDL nothing at all. */
final class DebeziumDdl {
    private static final Pattern RENAMES_TABLE =
            Pattern.compile("(?i)\\srename\\s++(?!(?:column|index|key|constraint)\\b)");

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
        ChangeEvent byText = CanalEventType.QUERY.eventWithoutRows(true, table, sql, source);
        return byText instanceof SchemaChange change
                ? new SchemaChange(refine(change.type(), sql, changeType), table, sql, source)
                : byText;
    }

    private static SchemaChange.Type refine(SchemaChange.Type byText, String sql, String changeType) {
        if (byText == SchemaChange.Type.ALTER && RENAMES_TABLE.matcher(sql).find()) {
            return SchemaChange.Type.RENAME;
        }
        if (byText != SchemaChange.Type.OTHER) {
            return byText;
        }
        return switch (changeType) {
            case "CREATE" -> SchemaChange.Type.CREATE;
            case "ALTER" -> SchemaChange.Type.ALTER;
            case "DROP" -> SchemaChange.Type.DROP;
            default -> SchemaChange.Type.OTHER;
        };
    }
}
