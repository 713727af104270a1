package io.changewire.sql;

import static io.changewire.sql.ChangelogGuard.IGNORE_CASCADE;
import static io.changewire.sql.ChangelogGuard.IGNORE_DROP;
import static io.changewire.sql.ChangelogGuard.IGNORE_MISSING_ROWS;
import static io.changewire.sql.ChangelogGuard.IGNORE_RENAME;
import static io.changewire.sql.ChangelogGuard.IGNORE_TRUNCATE;
import static java.util.Locale.ROOT;

import io.changewire.Option;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.NamedTables;
import io.changewire.internal.table.Producers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables whose rows a DDL statement removes or replaces. An event names only one table, so the text must be read.
 *
 * @param statement what to call it in an error
 * @param permission the option that lets a job go on
 * @param tables as written, so perhaps without a database; a database alone stands for all of its tables
 */
record DdlEffect(String statement, Option<Boolean> permission, List<TableId> tables) {
    /** Null if the statement leaves all rows where they are. */
    static @Nullable DdlEffect of(SchemaChange change) {
        TableId named = change.table();
        boolean hasSchemas = !Producers.isMySql(named);
        String sql = change.sql();
        List<TableId> tables = hasSchemas ? tablesInSchemas(sql, named) : NamedTables.ofDdl(sql);
        SqlWords words = SqlWords.of(sql, named);
        if (words.take("drop") || words.take("create", "or", "replace")) {
            if (words.takeAny("table", "tables")) {
                return drop(tables);
            }
            if (words.take("database") || (!hasSchemas && words.take("schema"))) {
                words.take("if", "exists");
                return drop(List.of(TableId.of(words.name(), "")));
            }
            return !hasSchemas ? null : words.takeAny("schema", "user") ? ofSchemas(words, named) : ofType(change);
        }
        if (words.take("rename") && !words.isAt("user")) {
            return rename(tables);
        }
        if (words.take("alter")) {
            words.take("online");
            words.take("ignore");
            return words.take("table") ? ofAlter(words, tables, hasSchemas) : hasSchemas ? ofType(change) : null;
        }
        return ofType(change);
    }

    /** Null unless the statement gives a MySQL table a foreign key that changes its rows. */
    static @Nullable DdlEffect ofForeignKeys(SchemaChange change) {
        SqlWords words = new SqlWords(change.sql());
        while (Producers.isMySql(change.table()) && words.hasMore()) {
            if (!words.take("on", "delete") && !words.take("on", "update")) {
                words.skip();
            } else if (words.take("cascade") || words.take("set", "null")) {
                return new DdlEffect("a foreign key", IGNORE_CASCADE, NamedTables.ofDdl(change.sql()));
            }
        }
        return null;
    }

    /** For a statement whose text is missing or not understood. */
    private static @Nullable DdlEffect ofType(SchemaChange change) {
        return switch (change.type()) {
            case DROP -> drop(List.of(change.table()));
            // Without the text, the old name is unknown.
            case RENAME -> rename(List.of(TableId.UNKNOWN));
            default -> null;
        };
    }

    private static @Nullable DdlEffect ofSchemas(SqlWords words, TableId named) {
        words.take("if", "exists");
        List<TableId> schemas = new ArrayList<>();
        do {
            schemas.addAll(inAnyCase(new TableId(named.database(), words.name(), "")));
        } while (words.take(","));
        // Without CASCADE, only an empty schema can be dropped.
        return words.take("cascade") ? drop(schemas) : null;
    }

    private static @Nullable DdlEffect ofAlter(SqlWords words, List<TableId> tables, boolean hasSchemas) {
        words.take("if", "exists");
        words.table();
        boolean reorganizes = words.take("reorganize");
        while (words.hasMore()) {
            if (reorganizes && words.take("values", "in")) {
                // The rows whose values the new lists lack are deleted.
                return new DdlEffect("the reorganization of a LIST partition", IGNORE_TRUNCATE, tables);
            } else if (words.takeAny("drop", "truncate", "detach")) {
                if (words.isAt("partition")
                        || (hasSchemas && words.isAt("partitions", "subpartition", "subpartitions"))) {
                    return new DdlEffect("the removal of a partition", IGNORE_TRUNCATE, tables);
                }
            } else if (words.takeAny("discard", "import")) {
                if (words.takeAny("tablespace", "partition")) {
                    return new DdlEffect("a change of the tablespace", IGNORE_MISSING_ROWS, tables);
                }
            } else if (words.take("with", "table")
                    || words.take("to", "table")
                    || words.take("convert", "table")
                    || words.take("attach", "partition")) {
                return new DdlEffect("the exchange of a partition", IGNORE_MISSING_ROWS, tables);
            } else if (hasSchemas
                    ? words.take("rename", "to") || words.take("set", "schema")
                    : words.takeTableRename()) {
                return rename(tables);
            } else {
                words.skip();
            }
        }
        return null;
    }

    /** In Oracle, PostgreSQL and SQL Server a name's qualifier is its schema. Only the producer's spelling is exact. */
    private static List<TableId> tablesInSchemas(String sql, TableId named) {
        List<TableId> tables = new ArrayList<>(named.name().isEmpty() ? List.of() : List.of(named));
        NamedTables.ofDdl(SqlWords.ofStandard(sql), words -> {
                    words.take("only");
                    TableId table = new TableId(named.database(), named.schema(), words.name());
                    for (int part = 0; words.take("."); part++) {
                        table = new TableId(part == 0 ? table.database() : table.schema(), table.name(), words.name());
                    }
                    return table;
                })
                .forEach(table -> tables.addAll(inAnyCase(table)));
        return tables;
    }

    /** A database with schemas folds a name that is not quoted to upper or to lower case. */
    private static List<TableId> inAnyCase(TableId id) {
        return List.of(
                id,
                new TableId(
                        id.database(), id.schema().toUpperCase(ROOT), id.name().toUpperCase(ROOT)),
                new TableId(
                        id.database(), id.schema().toLowerCase(ROOT), id.name().toLowerCase(ROOT)));
    }

    private static DdlEffect drop(List<TableId> tables) {
        return new DdlEffect("a DROP", IGNORE_DROP, tables);
    }

    private static DdlEffect rename(List<TableId> tables) {
        return new DdlEffect("a RENAME", IGNORE_RENAME, tables);
    }
}
