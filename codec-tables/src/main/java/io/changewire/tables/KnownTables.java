package io.changewire.tables;

import static java.util.Locale.ROOT;

import io.changewire.TableId;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.ddl.Clause;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables of a fold by name. It also finds the one that DDL means, where that does not spell the name as rows do. */
final class KnownTables {
    private final Map<TableId, Table> tables = new LinkedHashMap<>();
    private final TableMultimap<TableId> byLowerCase = new TableMultimap<>();
    private final TableMultimap<String> byName = new TableMultimap<>();
    private final TableMultimap<String> byDatabase = new TableMultimap<>();
    private long nextRank;

    @Nullable
    Table get(TableId id) {
        return tables.get(id);
    }

    boolean has(TableId id) {
        return tables.containsKey(id);
    }

    Collection<Table> all() {
        return tables.values();
    }

    List<TableStructure> structures() {
        return all().stream().map(Table::structure).toList();
    }

    Optional<TableStructure> structure(TableId id) {
        return Optional.ofNullable(tables.get(id)).map(Table::structure);
    }

    /** The tables of a database, or all of them if its name is empty. */
    Set<TableId> inDatabase(String database) {
        return database.isEmpty() ? tables.keySet() : byDatabase.get(database);
    }

    void add(Table table) {
        TableId id = table.id();
        table.rank = nextRank++;
        tables.put(id, table);
        byLowerCase.add(lowerCase(id), id);
        byName.add(id.name(), id);
        byDatabase.add(id.database(), id);
    }

    void remove(TableId id) {
        tables.remove(id);
        byLowerCase.remove(lowerCase(id), id);
        byName.remove(id.name(), id);
        byDatabase.remove(id.database(), id);
    }

    /** The clause with the names of the known tables that it means. */
    Clause resolve(Clause clause, TableId ofEvent) {
        TableChange change = clause.change();
        if (change instanceof CreateTableLike like) {
            change = new CreateTableLike(like.table(), find(like.original(), ofEvent));
        } else if (change instanceof DropTable) {
            // The server writes a DROP's names itself, and logs one IF EXISTS also for a table that it never had.
            change = new DropTable(withDatabase(change.table(), ofEvent));
        } else if (!(change instanceof CreateTable || change.table().name().isEmpty())) {
            change = Alterations.respelled(change, find(change.table(), ofEvent), name -> name);
        }
        return new Clause(change, clause.conditional());
    }

    /** Under {@code lower_case_table_names}, MySQL logs rows in lower case, and DDL as its author wrote it. */
    TableId find(TableId written, TableId ofEvent) {
        TableId id = withDatabase(written, ofEvent);
        if (has(id) || !Producers.isMySql(id)) {
            return id;
        }
        TableId folded = lowerCase(id);
        for (TableId known : byLowerCase.get(folded)) {
            Table table = tables.get(known);
            if (known.equals(folded) || (table != null && !table.history.hasRows())) {
                return known;
            }
        }
        return id;
    }

    static TableId lowerCase(TableId id) {
        return new TableId(
                id.database().toLowerCase(ROOT), id.schema(), id.name().toLowerCase(ROOT));
    }

    private TableId withDatabase(TableId written, TableId ofEvent) {
        if (!written.database().isEmpty()) {
            return written;
        }
        Set<TableId> named = byName.get(written.name());
        if (named.size() > 1 && !named.contains(written)) {
            throw new FoldException(
                    written,
                    "DDL names the table without its database, which the message does not tell, and several have such a table",
                    "start again from a snapshot taken after that statement");
        }
        return named.size() == 1
                ? named.iterator().next()
                : named.isEmpty() ? new TableId(ofEvent.database(), written.schema(), written.name()) : written;
    }
}
