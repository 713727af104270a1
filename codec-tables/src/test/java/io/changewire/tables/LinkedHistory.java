package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.tables.RandomHistory.Style;
import io.changewire.testing.database.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Runs random statements on tables that foreign keys link, in a real MariaDB. As in its log, the events tell only the row
 * that each statement names. Every table has the columns {@code id} and {@code u}, to which {@code a} and {@code b} refer.
 */
final class LinkedHistory {
    private static final List<String> ACTIONS = List.of("CASCADE", "CASCADE", "CASCADE", "SET NULL", "RESTRICT");

    private final Database database;
    private final Connection session;
    private final Random random;
    private final Style style;
    private final Events log = new Events();
    private final List<ChangeEvent> events = new ArrayList<>();
    private final List<Names> tables = new ArrayList<>();
    private int names;

    LinkedHistory(Database database, Random random, Style style) throws SQLException {
        this.database = database;
        session = database.session();
        this.random = random;
        this.style = style;
    }

    List<ChangeEvent> run(int statements, boolean hasDdl) {
        database.execute("SET foreign_key_checks = 0");
        database.tables().forEach(old -> database.execute("DROP TABLE " + old));
        database.execute("SET foreign_key_checks = 1");
        for (int count = 0; count < 4; count++) {
            Names table = new Names("t" + count, count < 3 || style == Style.MINIMAL);
            tables.add(table);
            ddl("CREATE TABLE " + table.name + " (id INT" + (table.hasKey ? " PRIMARY KEY" : "")
                    + ", u INT, a INT, b INT, KEY (u), KEY (id, u), " + link(table, "a") + ", " + link(table, "b")
                    + ")");
        }
        for (int count = 0; count < statements; count++) {
            if (hasDdl && random.nextInt(25) == 0) {
                alter(pick(tables));
            } else {
                write(pick(tables));
            }
        }
        return events;
    }

    private String link(Names child, String column) {
        Names parent = pick(tables.stream().filter(table -> table.hasKey).toList());
        String columns = switch (random.nextInt(6)) {
            case 0 -> "(" + child.of("a") + ", " + child.of("b") + ") REFERENCES %s (%s, %s)";
            case 1 -> "(" + child.of(column) + ") REFERENCES %1$s (%3$s)";
            default -> "(" + child.of(column) + ") REFERENCES %s (%s)";
        };
        return pick(List.of("", "", "CONSTRAINT c" + names++ + " ")) + "FOREIGN KEY "
                + columns.formatted(parent.name, parent.of("id"), parent.of("u"))
                + " ON DELETE " + pick(ACTIONS) + " ON UPDATE " + pick(ACTIONS);
    }

    private void alter(Names table) {
        String fresh = "n" + names++;
        String column = pick(List.of("id", "u", "a", "b"));
        List<List<String>> links =
                database.query("SELECT constraint_name FROM information_schema.referential_constraints"
                        + " WHERE constraint_schema = database() AND table_name = '" + table.name + "' ORDER BY 1");
        String alter = "ALTER TABLE " + table.name + " ";
        int dice = random.nextInt(5);
        if (dice == 0 && ddl(pick(List.of("RENAME TABLE " + table.name + " TO ", alter + "RENAME ")) + fresh)) {
            table.name = fresh;
        } else if (dice == 1 && ddl(alter + "RENAME COLUMN " + table.of(column) + " TO " + fresh)) {
            table.columns.put(column, fresh);
        } else if (dice == 2 || links.isEmpty()) {
            ddl(alter + "ADD " + link(table, pick(List.of("a", "b"))));
        } else {
            ddl(alter + "DROP FOREIGN KEY " + pick(links).get(0) + (dice == 3 ? "" : ", ADD " + link(table, "a")));
        }
    }

    private boolean ddl(String sql) {
        return execute(sql) && events.add(new SchemaChange(SchemaChange.Type.OTHER, Events.table("t"), sql, next()));
    }

    private Source next() {
        return log.next().toBuilder()
                .extras(style == Style.SPLIT ? Map.of("connector", "mariadb") : Map.of())
                .build();
    }

    /** False if a foreign key refuses the statement. */
    private boolean execute(String sql) {
        try (Statement statement = session.createStatement()) {
            statement.execute(sql);
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private void write(Names table) {
        int id = random.nextInt(5);
        Map<String, Integer> before = select(table, id);
        Map<String, Integer> written = new LinkedHashMap<>();
        for (String column : table.columns.keySet()) {
            if (random.nextInt(before == null ? 2 : 3) == 0) {
                written.put(column, random.nextInt(5));
            }
        }
        if (before == null || !table.hasKey) {
            written.put("id", id);
        }
        String set = " SET "
                + written.entrySet().stream()
                        .map(cell -> table.of(cell.getKey()) + " = " + cell.getValue())
                        .collect(Collectors.joining(", "));
        String where = " WHERE " + table.of("id") + " = " + id;
        if (before == null) {
            if (execute("INSERT INTO " + table.name + set)) {
                emit(table, null, select(table, id), written.keySet());
            }
        } else if (written.isEmpty() || random.nextInt(12) == 0) {
            if (execute("DELETE FROM " + table.name + where)) {
                emit(table, before, null, List.of());
            }
        } else if (execute("UPDATE " + table.name + set + where)) {
            Map<String, Integer> after = new LinkedHashMap<>(before);
            after.putAll(written);
            emit(table, before, after, written.keySet());
        }
    }

    private Map<String, Integer> select(Names table, int id) {
        try (Statement statement = session.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT * FROM " + table.name + " WHERE " + table.of("id") + " = " + id)) {
            Map<String, Integer> row = result.next() ? new LinkedHashMap<>() : null;
            for (String column : row == null ? List.<String>of() : table.columns.keySet()) {
                row.put(column, result.getObject(table.of(column), Integer.class));
            }
            return row;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void emit(
            Names table, Map<String, Integer> before, Map<String, Integer> after, Collection<String> written) {
        boolean isMinimal = style == Style.MINIMAL;
        RowSchema.Builder builder =
                RowSchema.builder(Events.table(table.name)).key(table.hasKey ? List.of(table.of("id")) : List.of());
        table.columns.values().forEach(name -> builder.column(name, ColumnType.Kind.INT));
        RowSchema schema = builder.build();
        RowImage old =
                before == null ? null : image(table, schema, before, isMinimal ? List.of("id") : before.keySet());
        RowImage row = after == null ? null : image(table, schema, after, isMinimal ? written : after.keySet());
        Operation operation = old == null ? Operation.INSERT : row == null ? Operation.DELETE : Operation.UPDATE;
        RowChange change = RowChange.builder(operation, old, row).source(next()).build();
        events.addAll(style == Style.SPLIT ? change.splitKeyChange() : List.of(change));
    }

    private static RowImage image(
            Names table, RowSchema schema, Map<String, Integer> values, Collection<String> logged) {
        RowImage.Builder row = RowImage.builder(schema);
        logged.forEach(column -> row.set(table.of(column), values.get(column)));
        return row.build();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** What a table and its columns are called now. */
    private static final class Names {
        final Map<String, String> columns = new LinkedHashMap<>();
        final boolean hasKey;
        String name;

        Names(String name, boolean hasKey) {
            this.name = name;
            this.hasKey = hasKey;
            List.of("id", "u", "a", "b").forEach(column -> columns.put(column, column));
        }

        String of(String column) {
            return columns.get(column);
        }
    }
}
