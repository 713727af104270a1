package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.SetDefault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a change of columns or key does to a structure. */
final class Alterations {
    static final String REPLAY_CURE = "if the producer replayed its log, or partitions deliver DDL out of order with"
            + " rows, go on from a message after the replay, or start again from a new snapshot";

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
            columns.set(index, Literals.withDefault(columns.get(index), set.sql(), structure.table()));
        } else if (change instanceof ChangeKey changed) {
            key = changed.key().stream()
                    .map(name ->
                            structure.columns().get(require(structure, name)).name())
                    .distinct()
                    .toList();
        }
        if (structure.declared()) {
            List<String> notNull = key;
            columns.replaceAll(column -> notNull.contains(column.name()) ? notNull(column) : column);
        }
        return structure.with(columns, key);
    }

    /** The database makes the columns of a primary key NOT NULL. */
    private static TableColumn notNull(TableColumn column) {
        ColumnType type = column.type().toBuilder().nullable(false).build();
        return column.defaultKnown() && column.defaultValue() == null
                ? Literals.withoutDefault(column.name(), type)
                : new TableColumn(column.name(), type, column.defaultKnown(), column.defaultValue());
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
                    structure.table(), "DDL names the column " + name + ", which the table does not have", REPLAY_CURE);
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
                    structure.table(), "DDL adds the column " + name + ", which the table has already", REPLAY_CURE);
        }
    }
}
