package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.table.Producers;
import io.changewire.tables.Fold;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The fold of one group of tables, which starts from what the last batch saved of each. */
final class TableFolds {
    private final Fold fold;
    private final Map<TableId, Seen> seen = new HashMap<>();

    /** Takes results of {@link #save}. */
    TableFolds(Fold.OnCascade mode, List<byte[]> saved) throws IOException {
        List<byte[]> folds = new ArrayList<>();
        for (byte[] part : saved) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(part));
            folds.add(in.readNBytes(in.readInt()));
            while (in.readBoolean()) {
                seenOf(new TableId(in.readUTF(), in.readUTF(), in.readUTF()))
                        .late
                        .read(in);
            }
        }
        fold = Fold.restore(folds).onCascade(mode);
    }

    private Seen seenOf(TableId table) {
        return seen.computeIfAbsent(table, unused -> new Seen());
    }

    void add(ChangeEvent event, int partition) {
        if (event instanceof RowChange change) {
            addRow(change, partition);
            return;
        }
        if (event instanceof Truncate) {
            seenOf(event.table()).late.admitRemoval(event.table(), event.source(), partition);
        } else if (event instanceof SchemaChange ddl) {
            for (TableChange change : TableChange.of(ddl)) {
                if (change instanceof TruncateTable || change instanceof DropTable || change instanceof RenameTable) {
                    seenOf(change.table()).late.admitRemoval(change.table(), ddl.source(), partition);
                }
            }
        }
        fold.add(event, partition);
    }

    private void addRow(RowChange change, int partition) {
        Seen table = seenOf(change.table());
        table.nullByDefault = CellSchema.of(change.schema()).nullByDefault();
        List<String> key = change.keyColumns().isEmpty()
                ? fold.structure(change.table()).map(TableStructure::key).orElse(List.of())
                : change.keyColumns();
        RowChange admitted = key.isEmpty() ? change : table.late.admit(change, key, partition);
        if (admitted != null) {
            fold.add(admitted, partition);
        }
    }

    /** The fold's steps, with what the rows' schemas tell of a table that had no DDL. */
    List<Step> drain() {
        return fold.drain().stream()
                .map(step ->
                        seen.containsKey(step.table()) ? seenOf(step.table()).complete(step) : step)
                .toList();
    }

    List<ForeignKey> foreignKeys() {
        return fold.foreignKeys();
    }

    /** For each {@linkplain TableGroups#keyOf key}, what is known of the tables that have it. */
    Map<String, byte[]> save(Set<String> keys) throws IOException {
        IdentityHashMap<TableId, String> keyOf = new IdentityHashMap<>();
        Map<String, List<TableId>> seenByKey =
                seen.keySet().stream().collect(Collectors.groupingBy(TableGroups::keyOf));
        Map<String, byte[]> saved = new HashMap<>();
        for (String key : keys) {
            Predicate<TableId> hasKey =
                    table -> keyOf.computeIfAbsent(table, TableGroups::keyOf).equals(key);
            saved.put(key, save(hasKey, seenByKey.getOrDefault(key, List.of())));
        }
        return saved;
    }

    private byte[] save(Predicate<TableId> hasKey, List<TableId> tables) throws IOException {
        byte[] folded = fold.save(hasKey);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(folded.length);
        out.write(folded);
        for (TableId table : tables) {
            LateChanges late = seenOf(table).late;
            if (fold.structure(table).isEmpty()) {
                late.forgetKeys();
            }
            out.writeBoolean(true);
            out.writeUTF(table.database());
            out.writeUTF(table.schema());
            out.writeUTF(table.name());
            late.write(out);
        }
        out.writeBoolean(false);
        return bytes.toByteArray();
    }

    /** What a table's rows have shown. */
    private static final class Seen {
        final LateChanges late = new LateChanges();
        Set<String> nullByDefault = Set.of();

        Step complete(Step step) {
            // PostgreSQL sends no DDL, and only a row's schema shows that a new column is NULL in the old rows.
            if (step instanceof Step.Restructure restructure
                    && restructure.change() instanceof AddColumn add
                    && !Producers.isMySql(add.table())
                    && !add.column().defaultKnown()
                    && nullByDefault.contains(add.column().name())) {
                TableColumn column =
                        new TableColumn(add.column().name(), add.column().type(), true, null);
                return new Step.Restructure(
                        new AddColumn(add.table(), column, add.place()), restructure.before(), restructure.after());
            }
            return step;
        }
    }
}
