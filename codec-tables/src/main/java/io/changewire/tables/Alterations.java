package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.SetDefault;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.ddl.Defaults;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a change of columns or key does to a structure. */
final class Alterations {
    private Alterations() {}

    /** Whether the structure is as a clause with IF EXISTS or IF NOT EXISTS needs it. */
    static boolean canApply(TableStructure structure, TableChange change) {
        if (change instanceof AddColumn add) {
            return structure.indexOf(add.column().name()) < 0;
        }
        if (change instanceof ChangeKey) {
            return structure.key().isEmpty();
        }
        String subject = subject(change);
        return subject == null || structure.indexOf(subject) >= 0;
    }

    /** The column that a change needs to exist, if any. */
    static @Nullable String subject(TableChange change) {
        if (change instanceof DropColumn drop) {
            return drop.name();
        }
        if (change instanceof RenameColumn rename) {
            return rename.name();
        }
        if (change instanceof ModifyColumn modify) {
            return modify.column().name();
        }
        return change instanceof SetDefault set ? set.name() : null;
    }

    /** The structure after the change, or a {@link FoldException} if the two contradict each other. */
    static TableStructure apply(TableStructure structure, TableChange change) {
        List<TableColumn> columns = new ArrayList<>(structure.columns());
        List<String> key = new ArrayList<>(structure.key());
        String subject = subject(change);
        int index = subject == null ? -1 : require(structure, subject);
        if (change instanceof AddColumn add) {
            checkIsFree(structure, add.column().name(), -1);
            columns.add(indexFor(add.place(), structure, columns.size()), add.column());
        } else if (change instanceof DropColumn) {
            key.remove(columns.remove(index).name());
        } else if (change instanceof RenameColumn rename) {
            checkIsFree(structure, rename.to(), index);
            Collections.replaceAll(key, columns.get(index).name(), rename.to());
            columns.set(index, columns.get(index).named(rename.to()));
        } else if (change instanceof ModifyColumn modify) {
            TableColumn column = modify.column().named(columns.remove(index).name());
            int target = indexFor(modify.place(), structure, index);
            columns.add(target > index ? target - 1 : target, column);
        } else if (change instanceof SetDefault set) {
            columns.set(index, Defaults.withDefault(columns.get(index), set.sql()));
        } else if (change instanceof ChangeKey changed) {
            key = changed.key().stream()
                    .map(name ->
                            structure.columns().get(require(structure, name)).name())
                    .distinct()
                    .toList();
        }
        return structure.with(structure.declared() ? Defaults.underKey(columns, key) : columns, key);
    }

    private static int indexFor(Place place, TableStructure structure, int unstated) {
        String after = place.after();
        if (after == null) {
            return place.first() ? 0 : unstated;
        }
        // Minimal images may not have shown every column of a derived structure.
        return structure.declared() || structure.indexOf(after) >= 0 ? require(structure, after) + 1 : unstated;
    }

    private static int require(TableStructure structure, String name) {
        int index = structure.indexOf(name);
        if (index < 0) {
            throw new FoldException(
                    structure.table(),
                    "DDL names the column " + name + ", which the table does not have",
                    FoldException.REPLAY_CURE);
        }
        return index;
    }

    private static void checkIsFree(TableStructure structure, String name, int holder) {
        int index = structure.indexOf(name);
        // PostgreSQL can have names that differ only in case.
        if (index >= 0
                && index != holder
                && (structure.declared()
                        || structure.columns().get(index).name().equals(name))) {
            throw new FoldException(
                    structure.table(),
                    "DDL adds the column " + name + ", which the table has already",
                    FoldException.REPLAY_CURE);
        }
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
