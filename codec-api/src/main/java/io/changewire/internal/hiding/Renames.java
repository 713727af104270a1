package io.changewire.internal.hiding;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.GhostTables;
import io.changewire.internal.table.NamedTables;
import io.changewire.internal.table.TableFilter;
import java.util.List;

/** Stops at DDL that gives a hidden column, or its table, a name under which later rows would show it. */
record Renames(HiddenColumns hidden, TableFilter filter) {
    void check(SchemaChange change) {
        TableId context = change.table();
        List<TableId> tables = NamedTables.ofDdl(change.sql()).stream()
                .map(table -> NamedTables.resolve(table, context))
                .toList();
        for (int i = 0; change.type() == SchemaChange.Type.RENAME && i + 1 < tables.size(); i += 2) {
            TableId from = tables.get(i);
            TableId to = tables.get(i + 1);
            if (!GhostTables.isRetired(to, from)) {
                hidden.names().forEach(name -> check(from, name.column(), to, name.column()));
            }
        }
        SqlWords words = SqlWords.of(change.sql(), context);
        if (tables.isEmpty() || !words.isAt("alter")) {
            return;
        }
        TableId table = context.name().isEmpty() || change.type() == SchemaChange.Type.RENAME ? tables.get(0) : context;
        while (words.hasMore()) {
            if (words.take("rename", "column") || words.take("change", "column") || words.take("change")) {
                words.take("if", "exists");
                String old = words.name();
                words.take("to");
                check(table, old, table, words.name());
            } else {
                words.skip();
            }
        }
    }

    private void check(TableId table, String column, TableId newTable, String newColumn) {
        if (hidden.hides(table, column)
                && !hidden.hides(newTable, newColumn)
                && filter.keeps(GhostTables.originalOf(newTable))) {
            throw HiddenColumns.leak(
                    Messages.column(table, column) + " is renamed to " + Messages.column(newTable, newColumn),
                    "list the new name in exclude-columns or hash-columns too");
        }
    }
}
