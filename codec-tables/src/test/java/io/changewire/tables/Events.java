package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.Truncate;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the events of one log, each at a later position than the one before. */
final class Events {
    private long offset;

    static TableId table(String name) {
        return TableId.of("d", name);
    }

    Source next() {
        return Source.builder()
                .position("log.1", offset += 10)
                .serverId(1)
                .timeMillis(1000)
                .build();
    }

    Source nextIn(int transaction) {
        return next().toBuilder().gtid("0-1-" + transaction).build();
    }

    /** An insert in a transaction, whose number is also the row's key. */
    RowChange insertIn(int transaction, String table) {
        return insert(table, "id=" + transaction).toBuilder()
                .source(nextIn(transaction))
                .build();
    }

    /** A statement, whose event names a table of the database {@code d} and does not classify it. */
    SchemaChange ddl(String sql) {
        return new SchemaChange(SchemaChange.Type.OTHER, table("t"), sql, next());
    }

    Truncate truncate(String table) {
        return new Truncate(table(table), "", next());
    }

    RowChange insert(String table, String cells) {
        return RowChange.insert(row(schema(table, cells), cells)).source(next()).build();
    }

    RowChange update(String table, String before, String after) {
        RowSchema schema = schema(table, before + " " + after);
        return RowChange.update(row(schema, before), row(schema, after))
                .source(next())
                .build();
    }

    RowChange delete(String table, String cells) {
        return RowChange.delete(row(schema(table, cells), cells)).source(next()).build();
    }

    /** The schema of cells such as {@code id=1 name=ann price=1.50}. The column {@code id} is the key. */
    private static RowSchema schema(String table, String cells) {
        Map<String, Object> values = values(cells);
        RowSchema.Builder schema =
                RowSchema.builder(table(table)).key(values.containsKey("id") ? List.of("id") : List.of());
        values.forEach((name, value) -> schema.column(
                name,
                value instanceof Integer
                        ? ColumnType.Kind.INT
                        : value instanceof BigDecimal ? ColumnType.Kind.DECIMAL : ColumnType.Kind.TEXT));
        return schema.build();
    }

    private static RowImage row(RowSchema schema, String cells) {
        RowImage.Builder row = RowImage.builder(schema);
        values(cells).forEach(row::set);
        return row.build();
    }

    private static Map<String, Object> values(String cells) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String cell : cells.split(" ", -1)) {
            String text = cell.substring(cell.indexOf('=') + 1);
            values.put(
                    cell.substring(0, cell.indexOf('=')),
                    text.matches("-?\\d+")
                            ? (Object) Integer.valueOf(text)
                            : text.matches("\\d+\\.\\d+") ? new BigDecimal(text) : text);
        }
        return values;
    }

    static LatestState stateOf(List<? extends ChangeEvent> events) {
        LatestState state = new LatestState();
        events.forEach(state::add);
        return state;
    }
}
