package io.changewire.tables;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import io.changewire.internal.table.NamedTables;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.Unknown;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a statement is about, and has an {@link AlterReader} read what it says of their columns. */
final class DdlReader {
    private final SchemaChange event;
    private final boolean isMySql;
    private final SqlWords words;

    private DdlReader(SchemaChange event) {
        this.event = event;
        isMySql = event.table().schema().isEmpty();
        words = words();
    }

    /** The statement's clauses. {@code known} gives the tables as they were before it. */
    static List<Clause> read(SchemaChange event, Function<TableId, Optional<TableStructure>> known) {
        DdlReader reader = new DdlReader(event);
        List<Clause> clauses;
        try {
            clauses = reader.words.hasMore() ? reader.statement() : reader.withoutText();
        } catch (UnreadableException e) {
            clauses = reader.unknown(e.reason());
        }
        return new HiddenClauses(event.source()).apply(reader.withDefinition(clauses, known));
    }

    /** Whether a statement that could not be read may do more than define columns. */
    static boolean mayChangeRows(SchemaChange event) {
        SqlWords words = new DdlReader(event).words;
        boolean creates = words.isAt("create");
        for (; words.hasMore(); words.skip()) {
            if (words.isAt("select")
                    || (!creates
                            && words.isAt(
                                    "partition",
                                    "partitions",
                                    "subpartition",
                                    "subpartitions",
                                    "tablespace",
                                    "versioning",
                                    "ignore",
                                    "as"))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Takes from Debezium's {@code tableChanges} what the text did not tell. The text comes first, since only it tells
     * defaults, and a rename from a drop and an add.
     */
    private List<Clause> withDefinition(List<Clause> clauses, Function<TableId, Optional<TableStructure>> known) {
        TableChange change = clauses.size() == 1 ? clauses.get(0).change() : null;
        boolean isUntold = (change instanceof Unknown && !mayChangeRows(event))
                || (change instanceof CreateTableLike like
                        && known.apply(like.original()).isEmpty());
        TableStructure defined = isUntold ? definition() : null;
        if (defined != null && event.type() == SchemaChange.Type.CREATE) {
            return List.of(new Clause(new CreateTable(defined), clauses.get(0).conditional()));
        }
        return defined == null || event.type() != SchemaChange.Type.ALTER
                ? clauses
                : known.apply(event.table())
                        .filter(before -> !StructureDiff.mayRename(before, defined))
                        .map(before -> StructureDiff.between(before, defined))
                        .orElse(clauses);
    }

    private @Nullable TableStructure definition() {
        String elements = event.source().extras().get(DdlExtras.DEFINITION);
        try {
            TableStructure table = elements == null ? null : structure(event.table(), new SqlWords(elements));
            return table == null
                    ? null
                    : table.with(
                            table.columns().stream()
                                    .map(column -> TableColumn.of(column.name(), column.type()))
                                    .toList(),
                            table.key());
        } catch (UnreadableException e) {
            return null;
        }
    }

    private TableStructure structure(TableId table, SqlWords elements) {
        AlterReader definition = new AlterReader(table, isMySql);
        SqlParts.split(elements).forEach(element -> definition.read("ADD " + element));
        return definition.structure();
    }

    private SqlWords words() {
        return isMySql ? new SqlWords(event.sql()) : SqlWords.ofStandard(event.sql());
    }

    private List<Clause> withoutText() {
        return switch (event.type()) {
            case DROP -> List.of(Clause.of(new DropTable(event.table())));
            case CREATE, ALTER, RENAME -> unknown("its text was not sent, or an option of the decoder withheld it");
            default -> List.of();
        };
    }

    private List<Clause> statement() {
        if (words.take("create")) {
            return create();
        }
        if (words.take("drop")) {
            return drop();
        }
        if (words.take("rename")) {
            return words.isAt("user") ? List.of() : rename();
        }
        if (words.take("alter")) {
            words.take("online");
            boolean ignoresErrors = words.take("ignore");
            return words.take("table") ? alter(ignoresErrors) : List.of();
        }
        return switch (event.type()) {
            case CREATE, ALTER, DROP, RENAME -> unknown("it does not start as a statement on a table does");
            default -> List.of();
        };
    }

    private List<Clause> create() {
        boolean replaces = words.take("or", "replace");
        if (replaces && words.isAt("database", "schema")) {
            return drop();
        }
        if (!words.take("table")) {
            return List.of();
        }
        boolean conditional = words.take("if", "not", "exists");
        TableId table = table(words);
        boolean hasList = words.take("(");
        TableChange change;
        if (words.take("like")) {
            change = new CreateTableLike(table, table(words));
        } else if (hasList) {
            change = new CreateTable(structure(table, words));
            checkTableOptions();
        } else {
            throw new UnreadableException("it lists no columns");
        }
        Clause creation = new Clause(change, conditional);
        return replaces ? List.of(new Clause(new DropTable(table), true), creation) : List.of(creation);
    }

    private void checkTableOptions() {
        if (!words.take(")")) {
            throw new UnreadableException("its text is cut short");
        }
        for (; words.hasMore(); words.skip()) {
            if (words.isAt("select", "versioning")) {
                throw new UnreadableException("a query or system versioning adds to the columns that it lists");
            }
        }
    }

    private List<Clause> drop() {
        if (words.takeAny("table", "tables")) {
            return withoutDoubtfulDatabases(tables()).stream()
                    .map(table -> new Clause(new DropTable(table), true))
                    .toList();
        }
        if (words.take("index")) {
            words.take("if", "exists");
            return isMySql && words.name().equalsIgnoreCase("primary") && words.take("on")
                    ? List.of(Clause.of(new ChangeKey(table(words), List.of())))
                    : List.of();
        }
        boolean isDatabase = words.take("database") || (isMySql && words.take("schema"));
        if (!isDatabase && (isMySql || !words.takeAny("schema", "user"))) {
            return List.of();
        }
        words.take("if", "exists");
        List<Clause> drops = new ArrayList<>();
        do {
            TableId all = isDatabase
                    ? TableId.of(name(words), "")
                    : new TableId(event.table().database(), name(words), "");
            drops.add(Clause.of(new DropDatabase(all)));
        } while (words.take(","));
        return drops;
    }

    private List<Clause> rename() {
        List<TableId> tables = tables();
        if (tables.size() % 2 != 0) {
            throw new UnreadableException("its names do not come in pairs");
        }
        words.takeAny("table", "tables");
        boolean conditional = words.take("if", "exists");
        List<TableId> oldNames = withoutDoubtfulDatabases(tables);
        List<Clause> renames = new ArrayList<>();
        for (int at = 0; at < tables.size(); at += 2) {
            renames.add(new Clause(
                    new RenameTable(
                            at > 0 && tables.subList(0, at).contains(tables.get(at))
                                    ? tables.get(at)
                                    : oldNames.get(at),
                            tables.get(at + 1)),
                    conditional));
        }
        return renames;
    }

    private List<Clause> alter(boolean ignoresErrors) {
        words.take("if", "exists");
        TableId table = withoutDoubtfulDatabases(List.of(table(words))).get(0);
        if (words.take("wait")) {
            words.skip();
        }
        words.take("nowait");
        for (SqlWords all = words(); all.hasMore(); all.skip()) {
            if (all.isAt("?")) {
                throw new UnreadableException("exclude-columns or hash-columns cut its text to an outline");
            }
        }
        AlterReader alter = new AlterReader(table, isMySql);
        TableId renamed = table;
        for (String clause : SqlParts.split(words)) {
            SqlWords start = isMySql ? new SqlWords(clause) : SqlWords.ofStandard(clause);
            if (isMySql ? start.takeTableRename() : start.take("rename", "to")) {
                start.take("=");
                renamed = table(start);
            } else {
                alter.read(clause);
            }
        }
        if (ignoresErrors && alter.addsUniqueKey()) {
            throw new UnreadableException("ALTER IGNORE deletes the rows that a new unique key finds twice");
        }
        List<Clause> clauses = alter.clauses();
        if (!renamed.equals(table)) {
            clauses.add(Clause.of(new RenameTable(table, renamed)));
        }
        return clauses;
    }

    private List<Clause> unknown(String reason) {
        Set<TableId> tables = new LinkedHashSet<>(tables());
        if (tables.isEmpty()) {
            // A rename's event has only one of its names.
            boolean isRename = event.type() == SchemaChange.Type.RENAME;
            tables.add(isRename ? TableId.of(event.table().database(), "") : event.table());
        }
        return tables.stream()
                .map(table -> Clause.of(new Unknown(table, reason)))
                .toList();
    }

    /**
     * The event has the database of one of the statement's tables. If the text gives that one's database, the event does
     * not tell the database of a name that has none, which is then left empty.
     */
    private List<TableId> withoutDoubtfulDatabases(List<TableId> tables) {
        List<TableId> written = NamedTables.ofDdl(event.sql());
        return isMySql && written.contains(event.table()) && defaultDatabase().isEmpty() ? written : tables;
    }

    /** The session's database, which only Canal's protobuf tells. */
    private String defaultDatabase() {
        return event.source().extras().getOrDefault("ddlSchemaName", "");
    }

    private List<TableId> tables() {
        return NamedTables.ofDdl(words(), this::table);
    }

    /** The next name, completed from the event's table, whose spelling is that of the rows. */
    private TableId table(SqlWords from) {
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

    private String name(SqlWords from) {
        return isMySql ? from.name() : StandardSql.name(from, event.table());
    }
}
