package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.GhostTables;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.ddl.Clause;
import io.changewire.tables.ddl.DeclaredKey;
import io.changewire.tables.ddl.ForeignKeyEdits;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The foreign keys that DDL has declared. As in InnoDB, one names its parent, which need not exist: a dump creates
 * tables in any order, and can drop a parent and create it again.
 */
final class ForeignKeys {
    private final KnownTables tables;
    private final Consumer<TableId> onChange;
    private final Map<TableId, List<DeclaredKey>> byChild = new LinkedHashMap<>();

    /** By a parent's name in lower case, its children. */
    private final TableMultimap<TableId> children = new TableMultimap<>();

    /** The tables whose engine ignores foreign keys. */
    private final Set<TableId> ignoredByEngine = new HashSet<>();

    /** {@code onChange} is told of each table whose foreign keys change. */
    ForeignKeys(KnownTables tables, Consumer<TableId> onChange) {
        this.tables = tables;
        this.onChange = onChange;
    }

    private List<DeclaredKey> of(TableId child) {
        return byChild.getOrDefault(child, List.of());
    }

    /** The foreign keys with an action whose parent has this name, in any case. InnoDB applies a child's by their names. */
    List<DeclaredKey> to(TableId parent) {
        TableId folded = KnownTables.lowerCase(parent);
        return children.get(folded).stream()
                .flatMap(child -> of(child).stream().sorted(Comparator.comparing(DeclaredKey::name)))
                .filter(declared -> declared.key().acts()
                        && KnownTables.lowerCase(declared.key().parent()).equals(folded))
                .toList();
    }

    List<ForeignKey> withActions() {
        return ForeignKey.withActions(byChild.values().stream().flatMap(List::stream));
    }

    /** Takes over another fold's foreign keys. */
    void addAll(ForeignKeys other) {
        other.byChild.forEach(this::put);
        ignoredByEngine.addAll(other.ignoredByEngine);
    }

    private void put(TableId child, List<DeclaredKey> keys) {
        onChange.accept(child);
        of(child).forEach(old -> children.remove(KnownTables.lowerCase(old.key().parent()), child));
        byChild.compute(child, (unused, old) -> keys.isEmpty() ? null : keys);
        keys.forEach(now -> children.add(KnownTables.lowerCase(now.key().parent()), child));
    }

    /** The foreign keys with an action that a statement is about to add, or may be about to drop. */
    List<ForeignKey> editedBy(ForeignKeyEdits edits, TableId child) {
        List<DeclaredKey> edited = new ArrayList<>(edits.creates() ? List.of() : of(child));
        edited.removeAll(ConstraintNames.without(of(child), edits, child, knowsAllOf(child)));
        edited.addAll(edits.added());
        return ForeignKey.withActions(edited.stream());
    }

    private boolean knowsAllOf(TableId child) {
        Table table = tables.get(child);
        return table != null && table.history.wasSeenCreated;
    }

    /**
     * Applies a statement that has edits of foreign keys. It drops them under the old names of its table and columns, and
     * adds them under the new.
     *
     * @param id the table's name before the statement
     * @param applySteps applies the statement's {@code steps}
     */
    void apply(
            ForeignKeyEdits edits, TableId id, List<Clause> statement, List<Restructure> steps, Runnable applySteps) {
        boolean knowsAll = knowsAllOf(id);
        int lastNumber = edits.creates() ? 0 : knowsAll ? ConstraintNames.lastNumber(of(id), id) : -1;
        if (edits.creates()) {
            // CREATE OR REPLACE drops the table first, which would undo the edits.
            applySteps.run();
            drop(id, edits, knowsAll);
            for (Clause clause : statement) {
                if (clause.change() instanceof CreateTableLike like) {
                    copyEngine(like.original(), id);
                }
            }
        } else {
            drop(id, edits, knowsAll);
            applySteps.run();
        }
        TableId renamed = !steps.isEmpty() && steps.get(steps.size() - 1).change() instanceof RenameTable rename
                ? rename.to()
                : id;
        List<DeclaredKey> added = new ArrayList<>();
        for (DeclaredKey declared : edits.added()) {
            ForeignKey key = declared.key();
            TableId parent = key.parent().equals(edits.table()) ? renamed : tables.find(key.parent(), id);
            added.add(declared.with(key.withChild(renamed, key.columns()).withParent(parent, key.parentColumns())));
        }
        List<DeclaredKey> all = ConstraintNames.with(of(renamed), added, renamed, lastNumber);
        put(renamed, ignoredByEngine.contains(renamed) ? List.of() : all);
        sawTable(renamed);
    }

    /** Where a {@link GhostSwap} keeps a table and drops its ghost, the table takes the ghost's foreign keys. {@code onEdit} is told of those and of its own. */
    void keepGhostsKeys(List<Clause> statement, List<Restructure> steps, Consumer<ForeignKey> onEdit) {
        for (Restructure step : steps) {
            Table ghost = step.change() instanceof DropTable ? tables.get(step.table()) : null;
            RenameTable swap = new RenameTable(step.table(), GhostTables.originalOf(step.table()));
            if (ghost != null
                    && ghost.history.wasSeenCreated
                    && !swap.to().equals(swap.table())
                    && statement.stream().anyMatch(clause -> clause.change().equals(swap))) {
                ForeignKey.withActions(Stream.concat(of(swap.to()).stream(), of(swap.table()).stream()))
                        .forEach(onEdit);
                move(swap.table(), swap.to());
                sawTable(swap.to());
            }
        }
    }

    /** Tells a table that has a new name or new foreign keys, and those at their other ends, that they are linked. */
    void sawTable(TableId id) {
        if (byChild.isEmpty()) {
            return;
        }
        // Under lower_case_table_names, a foreign key can spell its parent in another case.
        to(id).stream()
                .map(declared -> declared.key().parent())
                .filter(parent -> !parent.equals(id) && !tables.has(parent))
                .distinct()
                .forEach(parent -> changeKeysTo(parent, key -> key.withParent(id, key.parentColumns())));
        ForeignKey.withActions(Stream.concat(of(id).stream(), to(id).stream())).stream()
                .flatMap(key -> Stream.of(key.table(), key.parent()))
                .map(tables::get)
                .filter(table -> table != null && !table.isLinked())
                .forEach(table -> {
                    table.link();
                    onChange.accept(table.id());
                });
    }

    /** What a statement does before its changes of columns: it drops foreign keys, and chooses the engine. */
    private void drop(TableId table, ForeignKeyEdits edits, boolean knowsAll) {
        put(table, edits.creates() ? List.of() : ConstraintNames.without(of(table), edits, table, knowsAll));
        if (Boolean.TRUE.equals(edits.engineIgnoresKeys())) {
            ignoredByEngine.add(table);
        } else if (edits.creates() || edits.engineIgnoresKeys() != null) {
            ignoredByEngine.remove(table);
        }
    }

    void follow(TableChange change) {
        TableId table = change.table();
        if (byChild.isEmpty() && ignoredByEngine.isEmpty()) {
            return;
        }
        if (change instanceof DropTable) {
            put(table, List.of());
            ignoredByEngine.remove(table);
        } else if (change instanceof DropDatabase) {
            Predicate<TableId> isWithin = id -> id.database().equals(table.database());
            byChild.keySet().stream().filter(isWithin).toList().forEach(child -> put(child, List.of()));
            ignoredByEngine.removeIf(isWithin);
        } else if (change instanceof RenameTable rename) {
            move(table, rename.to());
            changeKeysTo(table, key -> key.withParent(rename.to(), key.parentColumns()));
        } else if (change instanceof RenameColumn rename) {
            put(table, changed(table, key -> key.withChild(table, renamed(key.columns(), rename))));
            changeKeysTo(table, key -> key.withParent(key.parent(), renamed(key.parentColumns(), rename)));
        } else if (change instanceof DropColumn drop) {
            // The server drops no column of a foreign key, so one that was in doubt did not exist.
            List<DeclaredKey> kept = new ArrayList<>(of(table));
            kept.removeIf(declared -> declared.key().columns().stream().anyMatch(drop.name()::equalsIgnoreCase));
            put(table, kept);
        }
    }

    /** Gives one table's own foreign keys to another. */
    private void move(TableId from, TableId to) {
        List<DeclaredKey> moved = changed(from, key -> key.withChild(to, key.columns())).stream()
                .map(declared -> ConstraintNames.moved(declared, from, to))
                .toList();
        put(from, List.of());
        put(to, moved);
        copyEngine(from, to);
        ignoredByEngine.remove(from);
    }

    private void copyEngine(TableId from, TableId to) {
        if (ignoredByEngine.contains(from)) {
            ignoredByEngine.add(to);
        } else {
            ignoredByEngine.remove(to);
        }
    }

    private void changeKeysTo(TableId parent, UnaryOperator<ForeignKey> change) {
        for (TableId child : List.copyOf(children.get(KnownTables.lowerCase(parent)))) {
            put(child, changed(child, key -> key.parent().equals(parent) ? change.apply(key) : key));
        }
    }

    private List<DeclaredKey> changed(TableId child, UnaryOperator<ForeignKey> change) {
        return of(child).stream()
                .map(declared -> declared.with(change.apply(declared.key())))
                .toList();
    }

    private static List<String> renamed(List<String> columns, RenameColumn rename) {
        return columns.stream()
                .map(name -> name.equalsIgnoreCase(rename.name()) ? rename.to() : name)
                .toList();
    }

    void write(Predicate<TableId> wanted, DataOutput out) throws IOException {
        List<TableId> tables = byChild.keySet().stream().filter(wanted).toList();
        SavedBytes.writeAll(tables, out, SavedBytes::writeTable);
        for (TableId table : tables) {
            SavedBytes.writeAll(of(table), out, ForeignKeys::write);
        }
        SavedBytes.writeAll(ignoredByEngine.stream().filter(wanted).toList(), out, SavedBytes::writeTable);
    }

    void read(DataInputStream in) throws IOException {
        for (TableId table : SavedBytes.readAll(in, SavedBytes::readTable)) {
            put(table, SavedBytes.readAll(in, unused -> read(in, table)));
        }
        ignoredByEngine.addAll(SavedBytes.readAll(in, SavedBytes::readTable));
    }

    private static void write(DeclaredKey declared, DataOutput out) throws IOException {
        ForeignKey key = declared.key();
        SavedBytes.writeNames(key.columns(), out);
        SavedBytes.writeTable(key.parent(), out);
        SavedBytes.writeNames(key.parentColumns(), out);
        out.writeUTF(key.onDelete().name());
        out.writeUTF(key.onUpdate().name());
        out.writeUTF(declared.name());
        out.writeBoolean(declared.isNamed());
        out.writeUTF(declared.doubt());
    }

    private static DeclaredKey read(DataInputStream in, TableId child) throws IOException {
        ForeignKey key = new ForeignKey(
                child,
                SavedBytes.readNames(in),
                SavedBytes.readTable(in),
                SavedBytes.readNames(in),
                ForeignKey.Action.valueOf(in.readUTF()),
                ForeignKey.Action.valueOf(in.readUTF()));
        return new DeclaredKey(key, in.readUTF(), in.readBoolean(), in.readUTF());
    }
}
