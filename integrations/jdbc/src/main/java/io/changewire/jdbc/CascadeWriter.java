package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;
import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.internal.mysql.Collations;
import io.changewire.tables.Cascade;
import io.changewire.tables.FoldException;
import io.changewire.tables.ForeignKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one transaction's cascades in the target. Where the target's own foreign keys make them too, no row is left to find. */
final class CascadeWriter implements Cascade.Store<SQLException> {
    private final Connection connection;
    private final Dialect dialect;
    private final Map<TableId, TargetTable> tables;

    // A table that has foreign keys in the target is changed only after every child has been found. The target would
    // otherwise cascade by itself, and hide the rows through which the cascade goes on to tables without foreign keys.
    private final Map<String, Sql> deletes = new LinkedHashMap<>();
    private final List<Sql> updates = new ArrayList<>();
    private final List<Sql> afterParent = new ArrayList<>();
    private boolean awaitsParent;

    /** For each foreign key on text, the parents' texts that have cascaded, as {@link Collations#loosest} gives them. */
    private final Map<ForeignKey, Set<String>> texts = new HashMap<>();

    /** A value that {@link #select} read, in the form of a parameter. */
    private record Stored(Object parameter) {}

    CascadeWriter(Connection connection, Dialect dialect, Map<TableId, TargetTable> tables) {
        this.connection = connection;
        this.dialect = dialect;
        this.tables = tables;
    }

    /** Call it before the parent's own change is written, which would hide the children if the target cascades too. */
    void write(Cascade cascade, boolean precedesParent) throws SQLException {
        for (TableId child : cascade.children()) {
            TargetTable table = tables.get(child);
            boolean isUnknown =
                    cascade.tables().stream().noneMatch(known -> known.table().equals(child));
            if (isUnknown && table != null && !table.hasForeignKeys() && table.hasRows(connection, dialect, "")) {
                throw new FoldException(
                        child,
                        "a change of " + cascade.table() + " cascades to its rows, and no event has told its columns",
                        "give the target's table the same foreign key");
            }
        }
        TargetTable parent = tables.get(cascade.table());
        awaitsParent = precedesParent && parent != null && parent.hasForeignKeys();
        cascade.applyTo(this);
        List<Sql> deepestFirst = new ArrayList<>(deletes.values());
        Collections.reverse(deepestFirst);
        Sql.runAll(updates, connection);
        Sql.runAll(deepestFirst, connection);
        updates.clear();
        deletes.clear();
    }

    /** Call it after each step of rows. A foreign key of the target lets a child have only values that its parent has. */
    void finishWaiting() throws SQLException {
        Sql.runAll(afterParent, connection);
        afterParent.clear();
    }

    @Override
    public List<Map<String, @Nullable Object>> select(Cascade.Children rows, List<String> columns) throws SQLException {
        TargetTable table = tables.get(rows.key().table());
        if (table == null) {
            throw new FoldException(
                    rows.key().table(),
                    "its copy is gone from the target, and a foreign key cascades through it to other tables",
                    "put that table back, or drop all copies to start again");
        }
        if (!deletes.isEmpty() && deletes.containsKey(identity(deletion(table, rows)))) {
            return List.of(); // Rows can refer to each other in a ring.
        }
        String list = join(columns, ", ", name -> dialect.rows().asParameter(table.existing(name)));
        return where(Sql.of("SELECT " + list + " FROM " + dialect.table(table.name())), table, rows)
                .query(connection, row -> {
                    Map<String, @Nullable Object> values = new HashMap<>();
                    for (int index = 0; index < columns.size(); index++) {
                        Object value = row.getObject(index + 1);
                        values.put(columns.get(index), value == null ? null : new Stored(value));
                    }
                    return values;
                });
    }

    @Override
    public void delete(Cascade.Children rows) throws SQLException {
        TargetTable table = tables.get(rows.key().table());
        if (table != null) {
            Sql deletion = deletion(table, rows);
            if (table.hasForeignKeys()) {
                deletes.put(identity(deletion), deletion);
            } else {
                deletion.run(connection);
            }
        }
    }

    private Sql deletion(TargetTable table, Cascade.Children rows) {
        return where(dialect.clear(table), table, rows);
    }

    private static String identity(Sql statement) {
        return statement.text() + Arrays.deepToString(statement.parameters().toArray());
    }

    @Override
    public void update(Cascade.Children rows, Map<String, @Nullable Object> values) throws SQLException {
        TargetTable table = tables.get(rows.key().table());
        if (table != null) {
            List<String> names = List.copyOf(values.keySet());
            String text =
                    table.update(dialect, names.stream().map(table::existing).toList());
            Sql update = where(new Sql(text, parameters(table, rows, names, values)), table, rows);
            if (awaitsParent && values.values().stream().anyMatch(Objects::nonNull)) {
                afterParent.add(update);
            } else if (table.hasForeignKeys()) {
                updates.add(update);
            } else {
                update.run(connection);
            }
        }
    }

    private Sql where(Sql statement, TargetTable table, Cascade.Children rows) {
        List<String> names = rows.key().columns();
        List<@Nullable Object> values = parameters(table, rows, names, rows.where());
        List<Integer> ofText = textColumns(table, rows.key());
        if (!ofText.isEmpty()) {
            texts.computeIfAbsent(rows.key(), unused -> new HashSet<>())
                    .add(join(ofText, ",", index -> Collations.loosest(String.valueOf(values.get(index)))));
        }
        List<@Nullable Object> all = new ArrayList<>(statement.parameters());
        all.addAll(values);
        return new Sql(
                statement.text() + " WHERE " + join(names, " AND ", name -> dialect.assignment(table.existing(name))),
                all);
    }

    private List<@Nullable Object> parameters(
            TargetTable table,
            Cascade.Children rows,
            List<String> names,
            Map<String, ? extends @Nullable Object> values) {
        List<@Nullable Object> parameters = new ArrayList<>();
        for (String name : names) {
            Object value = values.get(name);
            ColumnType type = rows.table().column(name).type();
            parameters.add(
                    value instanceof Stored stored
                            ? stored.parameter()
                            : RowEncoder.parameter(dialect, table, table.existing(name), value, type));
        }
        return parameters;
    }

    private static List<Integer> textColumns(TargetTable table, ForeignKey key) {
        return IntStream.range(0, key.columns().size())
                .filter(index -> table.existing(key.columns().get(index)).type().family() == TargetType.Family.TEXT)
                .boxed()
                .toList();
    }

    /** MySQL's usual collations let 'ABC' refer to 'abc'. A target that compares exactly has left that child without a parent. */
    void checkNoChildWasMissed() throws SQLException {
        for (Map.Entry<ForeignKey, Set<String>> cascaded : texts.entrySet()) {
            ForeignKey key = cascaded.getKey();
            TargetTable parent = tables.get(key.parent());
            if (parent != null && orphans(key, parent).stream().anyMatch(cascaded.getValue()::contains)) {
                throw new FoldException(
                        key.table(),
                        "a cascade from " + key.parent() + " can reach a row whose " + key.columns()
                                + " differs from its parent's in case, accents or spaces",
                        "create both tables in MySQL with the source's collation, and copy them afresh; or set"
                                + " accept-gaps=true to leave such rows as they are");
            }
        }
    }

    private List<String> orphans(ForeignKey key, TargetTable parent) throws SQLException {
        TargetTable child = requireNonNull(tables.get(key.table()));
        List<String> own = key.columns().stream()
                .map(name -> "c." + dialect.quote(child.spell(name)))
                .toList();
        List<Integer> ofText = textColumns(child, key);
        String refers = join(
                IntStream.range(0, own.size()).boxed().toList(),
                " AND ",
                index -> own.get(index) + " = p."
                        + dialect.quote(parent.spell(key.parentColumns().get(index))));
        return Sql.of("SELECT DISTINCT " + join(ofText, ", ", own::get) + " FROM " + dialect.table(child.name())
                        + " c WHERE " + join(own, " AND ", column -> column + " IS NOT NULL")
                        + " AND NOT EXISTS (SELECT 1 FROM "
                        + dialect.table(parent.name()) + " p WHERE " + refers + ")")
                .query(connection, row -> {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= ofText.size(); column++) {
                        values.add(Collations.loosest(row.getString(column)));
                    }
                    return String.join(",", values);
                });
    }
}
