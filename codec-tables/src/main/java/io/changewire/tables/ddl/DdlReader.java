package io.changewire.tables.ddl;

import static java.util.Objects.requireNonNull;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.NamedTables;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a statement does to whole tables, and has an {@link AlterReader} read what it says of their columns. */
public final class DdlReader {
    private static final String[] ABOUT_ROWS =
            "select partition partitions subpartition subpartitions tablespace versioning ignore as convert"
                    .split(" ", -1);

    private final SchemaChange event;
    private final DdlText text;
    private final SqlWords words;

    private DdlReader(SchemaChange event) {
        this.event = event;
        text = new DdlText(event);
        words = text.words;
    }

    /** The statement's clauses. One that cannot be read gives an {@link Unknown} for each table that it may touch. */
    public static List<Clause> read(SchemaChange event) {
        DdlReader reader = new DdlReader(event);
        try {
            return reader.words.hasMore() ? reader.statement() : reader.withoutText();
        } catch (UnreadableException e) {
            return reader.unknown(requireNonNull(e.getMessage()));
        }
    }

    /** Whether a statement that could not be read may do more than define columns. */
    public static boolean mayChangeRows(SchemaChange event) {
        SqlWords words = new DdlText(event).words;
        return words.isAt("create") ? SqlParts.skipTo(words, "select") : SqlParts.skipTo(words, ABOUT_ROWS);
    }

    /** The table that the elements of a CREATE TABLE define, or null if they cannot be read. */
    public static @Nullable TableStructure definition(TableId table, String elements) {
        try {
            return structure(table, new SqlWords(elements));
        } catch (UnreadableException e) {
            return null;
        }
    }

    private static TableStructure structure(TableId table, SqlWords elements) {
        AlterReader definition = new AlterReader(table);
        SqlParts.split(elements).forEach(element -> definition.read("ADD " + element));
        return definition.structure();
    }

    private List<Clause> withoutText() {
        return switch (event.type()) {
            case DROP -> List.of(Clause.of(new DropTable(event.table())));
            case CREATE, ALTER, RENAME -> unknown("its text was not sent, or an option of the decoder withheld it");
            default -> List.of();
        };
    }

    private List<Clause> statement() {
        if (text.isTooLong()) {
            return tooLong();
        }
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
            return alter();
        }
        return switch (event.type()) {
            case CREATE, ALTER, DROP, RENAME -> unknown("it does not start as a statement on a table does");
            default -> List.of();
        };
    }

    /** Only the statement's start is read, since its names could fill the memory. A list can go on to name any table. */
    private List<Clause> tooLong() {
        String sql = event.sql();
        SqlWords start = SqlWords.of(
                sql.substring(words.position(), Math.min(words.position() + 1000, sql.length())), event.table());
        Stream<TableId> touched = words.isAt("drop", "rename")
                ? Stream.of(TableId.UNKNOWN)
                : NamedTables.ofDdl(start, text::table).stream();
        String reason = "it is longer than the limit of " + DdlText.MAX_LENGTH + " characters or " + DdlText.MAX_WORDS
                + " words";
        return touched.map(table -> Clause.of(new Unknown(table, reason))).toList();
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
        TableId table = text.table(words);
        boolean hasList = words.take("(");
        TableChange change;
        if (words.take("like")) {
            change = new CreateTableLike(table, text.table(words));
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
        if (SqlParts.skipTo(words, "select", "versioning")) {
            throw new UnreadableException("a query or system versioning adds to the columns that it lists");
        }
    }

    private List<Clause> drop() {
        if (words.takeAny("table", "tables")) {
            return text.withoutDoubtfulDatabases(text.tables()).stream()
                    .map(table -> new Clause(new DropTable(table), true))
                    .toList();
        }
        if (words.take("index")) {
            words.take("if", "exists");
            return text.isMySql && words.name().equalsIgnoreCase("primary") && words.take("on")
                    ? List.of(Clause.of(new ChangeKey(text.table(words), List.of())))
                    : List.of();
        }
        boolean isDatabase = words.take("database") || (text.isMySql && words.take("schema"));
        if (!isDatabase && (text.isMySql || !words.takeAny("schema", "user"))) {
            return List.of();
        }
        words.take("if", "exists");
        List<Clause> drops = new ArrayList<>();
        do {
            TableId all = isDatabase
                    ? TableId.of(text.name(words), "")
                    : new TableId(event.table().database(), text.name(words), "");
            drops.add(Clause.of(new DropDatabase(all)));
        } while (words.take(","));
        return drops;
    }

    private List<Clause> rename() {
        List<TableId> tables = text.tables();
        if (tables.size() % 2 != 0) {
            throw new UnreadableException("its names do not come in pairs");
        }
        words.takeAny("table", "tables");
        boolean conditional = words.take("if", "exists");
        List<TableId> oldNames = text.withoutDoubtfulDatabases(tables);
        List<Clause> renames = new ArrayList<>();
        Set<TableId> earlier = new HashSet<>();
        for (int at = 0; at < tables.size(); at += 2) {
            renames.add(new Clause(
                    new RenameTable(
                            earlier.contains(tables.get(at)) ? tables.get(at) : oldNames.get(at), tables.get(at + 1)),
                    conditional));
            earlier.addAll(tables.subList(at, at + 2));
        }
        return renames;
    }

    private List<Clause> alter() {
        words.take("online");
        boolean ignoresErrors = words.take("ignore");
        if (!words.take("table")) {
            return List.of();
        }
        TableId table = text.alteredTable();
        if (SqlParts.skipTo(text.fromStart(), "?")) {
            throw new UnreadableException("exclude-columns or hash-columns cut its text to an outline");
        }
        AlterReader alter = new AlterReader(table);
        TableId renamed = table;
        for (String clause : SqlParts.split(words)) {
            SqlWords start = SqlWords.of(clause, event.table());
            if (text.isMySql ? start.takeTableRename() : start.take("rename", "to")) {
                start.take("=");
                renamed = text.table(start);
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
        Set<TableId> tables = new LinkedHashSet<>(text.tables());
        if (tables.isEmpty()) {
            // A rename's event has only one of its names.
            boolean isRename = event.type() == SchemaChange.Type.RENAME;
            tables.add(isRename ? TableId.of(event.table().database(), "") : event.table());
        }
        return tables.stream()
                .map(table -> Clause.of(new Unknown(table, reason)))
                .toList();
    }
}
