package io.changewire.spark;

import static io.changewire.internal.mysql.SqlWords.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.changewire.tables.FoldException;
import io.changewire.tables.NetChange;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** Applies one step of rows to an Iceberg table, in one commit. To repeat it changes nothing. */
final class IcebergMerge {
    private static final String WHOLE_ROWS =
            "have the database log whole rows (binlog_row_image=FULL, or REPLICA IDENTITY FULL) and send a snapshot";

    private final IcebergTable copy;
    private final TableStep step;
    private final NetRows.Tally tally;

    /** The columns that both the step and the copy have. */
    private final List<String> shared = new ArrayList<>();

    /** The copy's columns that the step does not know. */
    private final List<String> others = new ArrayList<>();

    IcebergMerge(IcebergTable copy, TableStep step) {
        this.copy = copy;
        this.step = step;
        tally = step.outline().tally();
    }

    void run() {
        TableStructure table = requireNonNull(step.outline().structure());
        TargetRules.requireKey(table);
        matchColumns();
        // Without DDL, a minimal image looks like the whole row of a narrower table.
        boolean putsArePartial = !others.isEmpty() && !table.declared();
        copy.withView(step.rows(), view -> {
            if (putsArePartial || !step.isWhole()) {
                requireStoredRows(view, putsArePartial);
            }
            merge(tally.kinds().contains(NetChange.Kind.MOVE) ? withRepeatedMovesSplit(view) : view);
        });
    }

    private void matchColumns() {
        StructType columns = copy.columns();
        StructType schema = step.schema();
        for (String name : schema.fieldNames()) {
            boolean isStored = IcebergTable.find(columns, name) != null;
            if (isStored && tally.absentInNewRows().contains(name)) {
                throw new FoldException(
                        step.table(),
                        "a new row lacks the column " + name + ", and NULL could be wrong",
                        "if the column was dropped, drop it from " + copy + " and start the job again; otherwise "
                                + WHOLE_ROWS);
            }
            if (isStored) {
                shared.add(name);
            } else if (!tally.absent().contains(name)) {
                throw new FoldException(
                        step.table(),
                        "its rows have the column " + name + ", which " + copy + " lacks",
                        "add the column to that table, fill it, and start the job again");
            }
        }
        Stream.of(columns.fieldNames())
                .filter(name -> IcebergTable.find(schema, name) == null)
                .forEach(others::add);
    }

    /** A partial row can only be merged into a stored one. */
    private void requireStoredRows(String view, boolean putsArePartial) {
        String orphans = """
                SELECT 1 FROM (SELECT * FROM %1$s s WHERE s.op IN (%2$s)) s
                LEFT ANTI JOIN %3$s t ON %4$s
                LEFT ANTI JOIN %3$s t ON %5$s""".formatted(
                        view,
                        putsArePartial ? "'put', 'merge', 'move'" : "'merge', 'move'",
                        copy,
                        matches("key"),
                        matches("row"));
        if (!copy.sql(orphans).isEmpty()) {
            throw new FoldException(
                    step.table(),
                    "a change holds only a part of its row" + (putsArePartial ? ", without " + others : "") + ", and "
                            + copy + " does not have that row to take the rest from",
                    "copy the table's rows there and start the job again, or " + WHOLE_ROWS
                            + (putsArePartial ? "; if the table has no such columns, drop them from the copy" : ""));
        }
    }

    /** If a move's new key is taken, it was applied before: merge into that row, and delete the old one. */
    private String withRepeatedMovesSplit(String view) {
        String moves = "(SELECT * FROM %s WHERE op = 'move') s LEFT %%s JOIN ".formatted(view);
        String target = copy + " t ON " + matches("row");
        String newKey = step.key().stream()
                .map(name -> "s.row." + quote(name) + " AS " + quote(name))
                .collect(joining(", ", "struct(", ")"));
        return "(SELECT * FROM " + view + " WHERE op != 'move'"
                + " UNION ALL SELECT s.* FROM " + moves.formatted("ANTI") + target
                + " UNION ALL SELECT 'merge', " + newKey + ", s.row, s.absent FROM " + moves.formatted("SEMI") + target
                + " UNION ALL SELECT 'delete', s.key, s.row, s.absent FROM " + moves.formatted("SEMI") + target + ")";
    }

    private void merge(String source) {
        UnaryOperator<String> value = name -> tally.absent().contains(name)
                ? "if(%s, t.%s, s.row.%s)".formatted(isAbsent(name), quote(name), quote(name))
                : "s.row." + quote(name);
        copy.sql("""
                MERGE INTO %s t USING %s s ON %s
                WHEN MATCHED AND s.op = 'delete' THEN DELETE
                WHEN MATCHED THEN UPDATE SET %s
                WHEN NOT MATCHED AND s.op != 'delete' THEN INSERT (%s) VALUES (%s)""".formatted(
                        copy,
                        source,
                        matches("key"),
                        list(shared.stream().map(name -> "t." + quote(name) + " = " + value.apply(name))),
                        list(Stream.concat(shared.stream(), others.stream()).map(name -> "t." + quote(name))),
                        list(Stream.concat(
                                shared.stream().map(name -> "s.row." + quote(name)),
                                others.stream().map(name -> "NULL")))));
    }

    /** The condition that the stored row has the key in this struct of the change. A unique index can hold NULL. */
    private String matches(String struct) {
        return step.key().stream()
                .map(name -> "t." + quote(name) + " <=> s." + struct + "." + quote(name))
                .collect(joining(" AND "));
    }

    /** The name goes in as hex digits, since the escapes of a string literal depend on the session's settings. */
    private static String isAbsent(String name) {
        return "array_contains(s.absent, string(X'" + HexFormat.of().formatHex(name.getBytes(UTF_8)) + "'))";
    }

    private static String list(Stream<String> items) {
        return items.collect(joining(", "));
    }
}
