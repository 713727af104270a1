package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.testing.TruthValues;
import io.changewire.testing.database.Database;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Runs random statements on a real database, and makes the events that a producer would send from what each one did. */
final class RandomHistory {
    private static final List<String> TYPES = List.of("smallint", "int", "bigint", "decimal(24,2)", "varchar(40)");

    private final Database database;
    private final Random random;
    private final Style style;
    private final boolean hasDdl;
    private final boolean hasKey;
    private final Events log = new Events();
    private final List<ChangeEvent> events = new ArrayList<>();
    private Map<String, String> types = Map.of();
    private String table = "t";
    private int names;

    RandomHistory(Database database, Random random, Style style, boolean hasKey, boolean hasDdl) {
        this.database = database;
        this.random = random;
        this.style = style;
        this.hasKey = hasKey;
        this.hasDdl = hasDdl;
    }

    TableId table() {
        return Events.table(table);
    }

    List<ChangeEvent> run(int statements) {
        database.tables().forEach(old -> database.execute("DROP TABLE " + old));
        ddl("CREATE TABLE t (id INT" + (hasKey ? " PRIMARY KEY" : "")
                + ", a INT DEFAULT 7, b VARCHAR(40)) ENGINE=MEMORY");
        for (int count = 0; count < statements; count++) {
            int dice = random.nextInt(40);
            if (dice == 0) {
                database.execute("TRUNCATE " + table);
                events.add(log.truncate(table));
            } else if (dice < 5 && hasDdl) {
                alter();
            } else {
                write();
            }
        }
        return events;
    }

    private void alter() {
        String column = pick(columns());
        String other = pick(columns());
        String fresh = "n" + names++;
        String place = pick(List.of("", " FIRST", " AFTER id"));
        String wider = TYPES.get(Math.min(TYPES.indexOf(types.get(column)) + 1, TYPES.size() - 1));
        String alter = "ALTER TABLE " + table + " ";
        switch (random.nextInt(8)) {
            case 0, 1 ->
                ddl(alter + "ADD " + fresh + " " + pick(TYPES)
                        + pick(List.of("", " DEFAULT 3", " NOT NULL", " NOT NULL DEFAULT '4'")) + place);
            case 2 -> ddl(alter + "DROP " + column + ", ADD " + fresh + " INT" + place);
            case 3 -> ddl(alter + "MODIFY " + column + " " + wider + place);
            case 4 -> ddl(alter + "CHANGE " + column + " " + fresh + " " + wider + " DEFAULT 1" + place);
            case 5 ->
                ddl(alter
                        + (column.equals(other)
                                ? "ALTER " + column + " SET DEFAULT 2"
                                : "RENAME COLUMN " + column + " TO " + other + ", RENAME COLUMN " + other + " TO "
                                        + column));
            case 6 -> ddl(alter + "ALTER " + column + " SET DEFAULT " + random.nextInt(5));
            default -> {
                String old = table;
                table = fresh;
                ddl("RENAME TABLE " + old + " TO " + fresh);
            }
        }
    }

    private void ddl(String sql) {
        database.execute(sql);
        events.add(log.ddl(sql));
        types = new LinkedHashMap<>();
        database.query("SHOW COLUMNS FROM " + table)
                .forEach(column -> types.put(column.get(0), column.get(1).replaceFirst("int\\(.*", "int")));
    }

    /** Few keys and few values, so that changes collide. */
    private void write() {
        int id = random.nextInt(6);
        List<String> before = select(id);
        List<String> columns = new ArrayList<>(
                columns().stream().filter(column -> random.nextBoolean()).toList());
        int dice = random.nextInt(10);
        if (before == null || (!hasKey && dice < 4)) {
            columns.add("id");
            List<String> inserted = database.query("SET STATEMENT sql_mode = '' FOR INSERT INTO " + table + " SET "
                            + assignments(columns, id) + " RETURNING *")
                    .get(0);
            emit(null, inserted, columns);
        } else if (dice >= 8) {
            database.execute("DELETE FROM " + table + " WHERE id = " + id + " LIMIT 1");
            emit(before, null, columns);
        } else {
            int other = hasKey ? random.nextInt(6) : id;
            int newId = dice >= 5 && select(other) == null ? other : id;
            columns.add("id");
            // The database's own row order picks the same row for the SELECTs and the UPDATE.
            database.execute(
                    "UPDATE " + table + " SET " + assignments(columns, newId) + " WHERE id = " + id + " LIMIT 1");
            if (newId == id) {
                columns.remove("id");
            }
            emit(before, select(newId), columns);
        }
    }

    private String assignments(List<String> columns, int id) {
        return columns.stream()
                .map(column -> column + " = " + (column.equals("id") ? id : random.nextInt(3)))
                .collect(Collectors.joining(", "));
    }

    private List<String> select(int id) {
        return database.query("SELECT * FROM " + table + " WHERE id = " + id + " LIMIT 1").stream()
                .findFirst()
                .orElse(null);
    }

    private void emit(List<String> before, List<String> after, List<String> written) {
        boolean isMinimal = style == Style.MINIMAL;
        RowSchema.Builder builder = RowSchema.builder(table()).key(hasKey ? List.of("id") : List.of());
        types.forEach((name, type) -> {
            if (!isMinimal || name.equals("id") || (after != null && written.contains(name))) {
                builder.column(name, typeOf(type));
            }
        });
        RowSchema schema = builder.build();
        RowImage old = before == null ? null : image(schema, before, isMinimal ? List.of("id") : types.keySet());
        RowImage row = after == null ? null : image(schema, after, isMinimal ? written : types.keySet());
        Operation operation = old == null ? Operation.INSERT : row == null ? Operation.DELETE : Operation.UPDATE;
        RowChange change =
                RowChange.builder(operation, old, row).source(log.next()).build();
        events.addAll(style == Style.SPLIT ? change.splitKeyChange() : List.of(change));
    }

    private static ColumnType typeOf(String type) {
        return switch (TYPES.indexOf(type)) {
            case 0, 1 -> ColumnType.of(ColumnType.Kind.INT);
            case 2 -> ColumnType.of(ColumnType.Kind.LONG);
            case 3 -> ColumnType.builder(ColumnType.Kind.DECIMAL).scale(2).build();
            default -> ColumnType.of(ColumnType.Kind.TEXT);
        };
    }

    private RowImage image(RowSchema schema, List<String> texts, Collection<String> logged) {
        RowImage.Builder row = RowImage.builder(schema);
        Iterator<String> cells = texts.iterator();
        types.forEach((name, type) -> {
            String text = cells.next();
            if (logged.contains(name)) {
                row.set(name, text == null ? null : TruthValues.parse(type, text));
            }
        });
        return row.build();
    }

    private List<String> columns() {
        return types.keySet().stream().filter(name -> !name.equals("id")).toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** How a producer tells a change. */
    enum Style {
        WHOLE,
        /** As under {@code binlog_row_image=MINIMAL}. */
        MINIMAL,
        /** A change of key is a delete and an insert, as from Debezium. */
        SPLIT
    }
}
