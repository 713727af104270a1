package io.changewire.cli.output;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.cli.terminal.Cell;
import io.changewire.cli.terminal.Grid;
import io.changewire.cli.terminal.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table's counts, and every key, column and type that its rows had. */
final class TableSummary {
    private static final String THEN = "; then ";

    private final String name;
    private final Map<Operation, Long> operations = new EnumMap<>(Operation.class);
    private final Set<String> keys = new LinkedHashSet<>();
    private final Map<String, Set<String>> types = new LinkedHashMap<>();
    private @Nullable RowSchema lastSchema;
    private long lastMessage;
    private long messages;
    private long snapshots;

    TableSummary(TableId table) {
        name = Text.name(table);
    }

    String name() {
        return name;
    }

    /** {@code message} is the number of the row's message. */
    void add(RowChange change, long message) {
        messages += message == lastMessage ? 0 : 1;
        lastMessage = message;
        if (change.isSnapshot()) {
            snapshots++;
        } else {
            operations.merge(change.operation(), 1L, Long::sum);
        }
        RowSchema schema = change.schema();
        boolean known = schema.equals(lastSchema);
        lastSchema = schema;
        if (!known) {
            if (!schema.keyColumns().isEmpty()) {
                keys.add(String.join(", ", schema.keyColumns()));
            }
            for (Column column : schema.columns()) {
                types.computeIfAbsent(column.name(), unseen -> new LinkedHashSet<>())
                        .add(describe(column.type()));
            }
        }
    }

    private static String describe(ColumnType type) {
        return type.declared().isEmpty() ? Text.word(type.kind()) : type.declared();
    }

    /** Appends the counts of all the tables, and then the columns of each. */
    static void appendTo(StringBuilder text, List<TableSummary> tables) {
        if (tables.isEmpty()) {
            return;
        }
        Grid counts = new Grid();
        counts.add(line("table", List.of("messages", "snapshot", "insert", "update", "delete")));
        tables.forEach(table -> counts.add(line(table.name, table.counts())));
        counts.appendTo(text.append('\n'), 0);
        tables.forEach(table -> table.appendColumns(text.append('\n')));
    }

    private List<String> counts() {
        List<Long> counts = new ArrayList<>(List.of(messages, snapshots));
        for (Operation operation : List.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE)) {
            counts.add(operations.getOrDefault(operation, 0L));
        }
        return counts.stream().map(Text::number).toList();
    }

    private static List<Cell> line(String first, List<String> numbers) {
        List<Cell> line = new ArrayList<>(List.of(Cell.of(first)));
        numbers.forEach(number -> line.add(Cell.of(number).rightAligned()));
        return line;
    }

    private void appendColumns(StringBuilder text) {
        String key = keys.isEmpty() ? "no known key" : "key " + String.join(THEN, keys);
        text.append(Text.printable(name + " (" + key + ")")).append('\n');
        Grid columns = new Grid();
        types.forEach((column, seen) -> columns.add(column, String.join(THEN, seen)));
        columns.appendTo(text, 2);
    }
}
