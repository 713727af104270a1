package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The plainest sink: it keeps rows as text, does what each step's Javadoc says, and checks what that promises. */
final class Copy implements Cascade.Store<RuntimeException> {
    private final Map<TableId, List<Map<String, String>>> tables = new HashMap<>();

    List<Map<String, String>> rows(TableId table) {
        return tables.get(table);
    }

    void apply(List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Rows rows) {
                write(rows);
            } else if (step instanceof Cascade cascade) {
                cascade.applyTo(this);
            } else {
                restructure((Restructure) step);
            }
        }
    }

    @Override
    public List<Map<String, Object>> select(Cascade.Children rows, List<String> columns) {
        return find(rows).stream()
                .map(row -> (Map<String, Object>) new HashMap<String, Object>(row))
                .toList();
    }

    @Override
    public void delete(Cascade.Children rows) {
        tables.get(rows.key().table()).removeAll(find(rows));
    }

    @Override
    public void update(Cascade.Children rows, Map<String, Object> values) {
        find(rows).forEach(row -> values.forEach((name, value) -> row.put(name, text(rows, name, value))));
    }

    private List<Map<String, String>> find(Cascade.Children rows) {
        return tables.get(rows.key().table()).stream()
                .filter(row -> rows.where().entrySet().stream()
                        .allMatch(cell ->
                                text(rows, cell.getKey(), cell.getValue()).equals(row.get(cell.getKey()))))
                .toList();
    }

    private static String text(Cascade.Children rows, String column, Object value) {
        return Texts.of(value, rows.table().column(column).type());
    }

    private void restructure(Restructure step) {
        TableChange change = step.change();
        List<Map<String, String>> rows = tables.getOrDefault(step.table(), new ArrayList<>());
        if (change instanceof CreateTable) {
            tables.put(step.table(), rows);
        } else if (change instanceof DropTable) {
            tables.remove(step.table());
        } else if (change instanceof TruncateTable) {
            rows.clear();
        } else if (change instanceof RenameTable rename) {
            assertThat(tables.put(rename.to(), tables.remove(step.table()))).isNull();
        } else if (change instanceof AddColumn add && add.column().defaultKnown()) {
            rows.forEach(row -> row.put(
                    add.column().name(),
                    Texts.of(add.column().defaultValue(), add.column().type())));
        } else if (change instanceof DropColumn drop) {
            rows.forEach(row -> row.remove(drop.name()));
        } else if (change instanceof RenameColumn rename) {
            rows.forEach(row -> row.put(rename.to(), row.remove(rename.name())));
        } else if (change instanceof ModifyColumn modify
                && modify.column().type().kind() == ColumnType.Kind.TEXT) {
            String name = modify.column().name();
            step.before()
                    .columns()
                    .get(step.before().indexOf(name))
                    .type()
                    .scale()
                    .ifPresent(scale -> rows.forEach(row -> row.computeIfPresent(
                            name,
                            (unused, text) ->
                                    new BigDecimal(text).setScale(scale).toPlainString())));
        }
    }

    private static FoldException lacksRow(Step step) {
        return new FoldException(step.table(), "the copy lacks a row", "copy the table again");
    }

    private void write(Step.Rows step) {
        TableStructure structure = step.structure();
        List<Map<String, String>> rows = tables.get(step.table());
        if (structure.key().isEmpty()) {
            for (NetChange change : step.changes()) {
                Map<String, String> row = Texts.of(change.row(), structure);
                for (long copy = 0; copy < change.count(); copy++) {
                    if (!(change.kind() == NetChange.Kind.ADD ? rows.add(new HashMap<>(row)) : rows.remove(row))) {
                        throw lacksRow(step);
                    }
                }
            }
            return;
        }
        Function<Map<String, String>, List<String>> keyOf =
                row -> structure.key().stream().map(row::get).toList();
        Map<List<String>, Map<String, String>> byKey = new HashMap<>();
        rows.forEach(row -> byKey.put(keyOf.apply(row), row));
        Set<List<String>> touched = new HashSet<>();
        for (NetChange change : step.changes()) {
            Map<String, String> row = Texts.of(change.row(), structure);
            List<String> key = keyOf.apply(row);
            assertThat(touched.add(key)).as("a key occurs once in a step").isTrue();
            switch (change.kind()) {
                case PUT -> byKey.put(key, row);
                case DELETE -> byKey.remove(key);
                case MERGE ->
                    byKey.computeIfAbsent(key, unused -> new HashMap<>()).putAll(row);
                case MOVE -> {
                    List<String> oldKey = keyOf.apply(Texts.of(change.from(), structure));
                    assertThat(touched.add(oldKey))
                            .as("a move's old key occurs once in a step")
                            .isTrue();
                    Map<String, String> old = byKey.remove(oldKey);
                    if (old == null && !byKey.containsKey(key)) {
                        throw lacksRow(step);
                    }
                    byKey.computeIfAbsent(key, unused -> old).putAll(row);
                }
                default -> throw new AssertionError(change.kind());
            }
        }
        rows.clear();
        rows.addAll(byKey.values());
    }
}
