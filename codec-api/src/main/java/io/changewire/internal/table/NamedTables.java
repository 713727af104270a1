package io.changewire.internal.table;

import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the tables that a statement acts on, as it spells them. It knows only the usual forms. */
public final class NamedTables {
    private NamedTables() {}

    /** The table of an INSERT, REPLACE, UPDATE or DELETE that surely names no other. */
    public static Optional<TableId> ofDml(String sql) {
        SqlWords words = new SqlWords(sql);
        boolean inserts = words.isAt("insert", "replace");
        if (!words.takeAny("insert", "replace", "update", "delete")) {
            return Optional.empty();
        }
        while (words.isAt("low_priority", "high_priority", "delayed", "quick", "ignore", "into", "from")) {
            words.skip();
        }
        TableId table = words.table();
        if (!inserts && !words.isAt("set", "where", "order", "limit", ";") && words.hasMore()) {
            return Optional.empty(); // A list of tables, or a join, may follow.
        }
        for (; words.hasMore(); words.skip()) {
            if (words.isAt("select", "table") || (words.take(";") && words.hasMore())) {
                return Optional.empty();
            }
        }
        return Optional.of(table);
    }

    /**
     * The table of a hosted MySQL's own that a statement writes to. Such a server logs these writes as statements,
     * whatever {@code binlog_format} says. Amazon RDS has {@code mysql.rds_*}; Alibaba Cloud has {@code
     * mysql.ha_health_check}. That database can have no triggers.
     */
    public static Optional<TableId> ofHousekeeping(Statement statement) {
        TableId named = statement.table();
        // A filter can have withheld the text, which leaves the table that the producer named.
        TableId written =
                statement.sql().isEmpty() ? named : ofDml(statement.sql()).orElse(TableId.UNKNOWN);
        return Optional.of(written.database().isEmpty() ? TableId.of(named.database(), written.name()) : written)
                .filter(table -> table.database().equals("mysql")
                        && (table.name().startsWith("rds_") || table.name().equals("ha_health_check")));
    }

    /** The tables that DDL creates, alters, drops or renames, an old name before its new one. Empty for other DDL. */
    public static List<TableId> ofDdl(String sql) {
        return ofDdl(new SqlWords(sql), SqlWords::table);
    }

    /** As {@link #ofDdl(String)}, for a database that spells a table's name in its own way. */
    public static List<TableId> ofDdl(SqlWords words, Function<SqlWords, TableId> name) {
        boolean lists = words.isAt("drop", "rename");
        boolean renames = words.isAt("rename");
        boolean alters = words.isAt("alter");
        words.skip();
        while (words.isAt("or", "replace", "temporary", "online", "ignore")) {
            words.skip();
        }
        // Oracle's RENAME goes without the word TABLE.
        if (!words.takeAny("table", "tables") && !(renames && !words.isAt("user"))) {
            return List.of();
        }
        words.take("if", "exists");
        words.take("if", "not", "exists");
        List<TableId> tables = new ArrayList<>(List.of(name.apply(words)));
        while (words.hasMore()) {
            if ((lists && words.takeAny(",", "to"))
                    || (alters
                            && (words.take("table") || words.take("attach", "partition") || words.takeTableRename()))) {
                tables.add(name.apply(words));
            } else {
                words.skip();
            }
        }
        return tables;
    }

    /** A name from a statement, completed from its event's table. In a database that has schemas, what stands before a table's name is its schema. */
    public static TableId resolve(TableId written, TableId context) {
        if (written.database().isEmpty()) {
            return new TableId(context.database(), context.schema(), written.name());
        }
        return Producers.isMySql(context)
                ? written
                : new TableId(context.database(), written.database(), written.name());
    }
}
