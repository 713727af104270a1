package io.changewire.tables.ddl;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.NamedTables;
import io.changewire.internal.table.Producers;
import java.util.List;

/** A statement that is being read: a cursor over its words, and the tables that its names stand for. */
final class DdlText {
    // These hold MySQL's widest table with the longest comment on each column, and an ENUM with the most labels.
    static final int MAX_LENGTH = 5_000_000;
    static final int MAX_WORDS = 200_000;

    final boolean isMySql;
    final SqlWords words;
    private final SchemaChange event;

    DdlText(SchemaChange event) {
        this.event = event;
        isMySql = Producers.isMySql(event.table());
        words = fromStart();
    }

    /** Another cursor, which leaves {@link #words} where it is. */
    SqlWords fromStart() {
        return SqlWords.of(event.sql(), event.table());
    }

    boolean isTooLong() {
        if (event.sql().length() > MAX_LENGTH) {
            return true;
        }
        int count = 0;
        for (SqlWords all = fromStart(); event.sql().length() > MAX_WORDS && all.hasMore(); all.skip()) {
            count++;
        }
        return count > MAX_WORDS;
    }

    /** Takes what stands between ALTER TABLE and the first clause. */
    TableId alteredTable() {
        words.take("if", "exists");
        TableId table = withoutDoubtfulDatabases(List.of(table(words))).get(0);
        if (words.take("wait")) {
            words.skip();
        }
        words.take("nowait");
        return table;
    }

    /**
     * The event has the database of one of the statement's tables. If the text gives that one's database, the event does
     * not tell the database of a name that has none, which is then left empty.
     */
    List<TableId> withoutDoubtfulDatabases(List<TableId> tables) {
        List<TableId> written = NamedTables.ofDdl(event.sql());
        return isMySql && written.contains(event.table()) && defaultDatabase().isEmpty() ? written : tables;
    }

    /** The session's database, which only Canal's protobuf tells. */
    private String defaultDatabase() {
        return event.source().extras().getOrDefault("ddlSchemaName", "");
    }

    List<TableId> tables() {
        return NamedTables.ofDdl(fromStart(), this::table);
    }

    /** The next name, completed from the event's table, whose spelling is that of the rows. */
    TableId table(SqlWords from) {
        TableId named = event.table();
        if (!isMySql) {
            from.take("only");
        }
        String database = defaultDatabase();
        TableId table = new TableId(database.isEmpty() ? named.database() : database, named.schema(), name(from));
        for (int part = 0; from.take("."); part++) {
            table = isMySql
                    ? TableId.of(table.name(), name(from))
                    : new TableId(part == 0 ? table.database() : table.schema(), table.name(), name(from));
        }
        return table;
    }

    String name(SqlWords from) {
        return StandardSql.name(from, event.table());
    }
}
