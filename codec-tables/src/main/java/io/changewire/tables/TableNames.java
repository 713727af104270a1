package io.changewire.tables;

import static java.util.Locale.ROOT;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.SetDefault;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Finds the known table that DDL means, where it does not spell the name as rows do. */
final class TableNames {
    private TableNames() {}

    static Clause resolve(Clause clause, SchemaChange event, Map<TableId, Table> tables) {
        TableChange change = clause.change();
        if (change instanceof CreateTableLike like) {
            change = new CreateTableLike(like.table(), find(like.original(), event.table(), tables));
        } else if (change instanceof DropTable) {
            // The server writes a DROP's names itself, and logs one IF EXISTS also for a table that it never had.
            change = new DropTable(withDatabase(change.table(), event.table(), tables));
        } else if (!(change instanceof CreateTable || change.table().name().isEmpty())) {
            change = respelled(change, find(change.table(), event.table(), tables), name -> name);
        }
        return new Clause(change, clause.conditional());
    }

    /** Under {@code lower_case_table_names}, MySQL logs rows in lower case, and DDL as its author wrote it. */
    static TableId find(TableId written, TableId ofEvent, Map<TableId, Table> tables) {
        TableId id = withDatabase(written, ofEvent, tables);
        if (tables.containsKey(id) || !id.schema().isEmpty()) {
            return id;
        }
        return tables.values().stream()
                .filter(table -> lowerCase(table.structure().table()).equals(lowerCase(id)))
                .filter(table -> table.structure().table().equals(lowerCase(id))
                        || !table.history().hasRows())
                .map(table -> table.structure().table())
                .findFirst()
                .orElse(id);
    }

    static TableId lowerCase(TableId id) {
        return new TableId(
                id.database().toLowerCase(ROOT), id.schema(), id.name().toLowerCase(ROOT));
    }

    private static TableId withDatabase(TableId written, TableId ofEvent, Map<TableId, Table> tables) {
        if (!written.database().isEmpty()) {
            return written;
        }
        List<TableId> named = tables.keySet().stream()
                .filter(id -> id.name().equals(written.name()))
                .toList();
        if (named.size() > 1 && !named.contains(written)) {
            throw new FoldException(
                    written,
                    "DDL names the table without its database, which the message does not tell, and several have such a table",
                    "start again from a snapshot taken after that statement");
        }
        return named.size() == 1
                ? named.get(0)
                : named.isEmpty() ? new TableId(ofEvent.database(), written.schema(), written.name()) : written;
    }

    /** The change with another name for its table, and for each existing column that it names. */
    static TableChange respelled(TableChange change, TableId table, UnaryOperator<String> column) {
        if (change instanceof TruncateTable) {
            return new TruncateTable(table);
        } else if (change instanceof RenameTable rename) {
            return new RenameTable(table, rename.to());
        } else if (change instanceof AddColumn add) {
            return new AddColumn(table, add.column(), respelled(add.place(), column));
        } else if (change instanceof DropColumn drop) {
            return new DropColumn(table, column.apply(drop.name()));
        } else if (change instanceof RenameColumn rename) {
            return new RenameColumn(table, column.apply(rename.name()), rename.to());
        } else if (change instanceof ModifyColumn modify) {
            return new ModifyColumn(
                    table,
                    modify.column().named(column.apply(modify.column().name())),
                    respelled(modify.place(), column));
        } else if (change instanceof SetDefault set) {
            return new SetDefault(table, column.apply(set.name()), set.sql());
        } else if (change instanceof ChangeKey key) {
            return new ChangeKey(table, key.key().stream().map(column).toList());
        } else if (change instanceof RemovePartition removal) {
            return new RemovePartition(table, removal.partitions());
        }
        return change instanceof Unknown unknown ? new Unknown(table, unknown.reason()) : change;
    }

    private static Place respelled(Place place, UnaryOperator<String> column) {
        String after = place.after();
        return after == null ? place : new Place(false, column.apply(after));
    }
}
