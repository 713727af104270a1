package io.changewire.jdbc;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.jdbc.TargetType.Family;
import io.changewire.tables.NetChange;
import io.changewire.tables.Step;
import io.changewire.tables.TableColumn;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Columns whose messages do not tell all of their type. In a table that a sink created, such a column starts narrow and
 * grows with its values: a time gains a fraction, and a value of plain JSON goes from integer through decimal to text.
 */
final class UndeclaredTypes {
    private static final List<Kind> LADDER = List.of(Kind.LONG, Kind.DECIMAL, Kind.TEXT);
    private static final List<Family> RUNGS = List.of(Family.INTEGER, Family.DECIMAL);
    /** What MySQL's widest DECIMAL has on either side of the point. */
    private static final int MOST_DIGITS = 30;

    private UndeclaredTypes() {}

    static boolean isUntyped(TableColumn column) {
        return column.type().kind() == Kind.ANY;
    }

    /** The column as it is to be created. */
    static TableColumn atFirst(TableColumn column) {
        return isUntyped(column) ? TableColumn.of(column.name(), ColumnType.of(LADDER.get(0))) : column;
    }

    /** The columns that are too narrow for these rows, each with the type that it needs. */
    static List<TableColumn> needed(Step.Rows rows, TargetTable table) {
        List<TableColumn> needed = new ArrayList<>();
        List<TableColumn> columns = table.isOwn() ? rows.structure().columns() : List.of();
        for (int index = 0; index < columns.size(); index++) {
            TableColumn column = columns.get(index);
            ColumnType type = column.type();
            if (type.kind() == Kind.ANY) {
                int rung = RUNGS.indexOf(table.existing(column.name()).type().family());
                int highest = rung < 0 ? rung : highestRung(rows.changes(), index);
                if (highest > rung) {
                    needed.add(TableColumn.of(column.name(), ColumnType.of(LADDER.get(highest))));
                }
            } else if (lacksFraction(column, table) && hasFraction(rows.changes(), index)) {
                needed.add(TableColumn.of(
                        column.name(),
                        type.toBuilder().scale(TargetType.DIGITS_OF_MICROS).build()));
            }
        }
        return needed;
    }

    private static boolean lacksFraction(TableColumn column, TargetTable table) {
        Kind kind = column.type().kind();
        return (kind == Kind.DATETIME || kind == Kind.TIMESTAMP || kind == Kind.TIME)
                && column.type().scale().isEmpty()
                && table.existing(column.name()).type().scale() == 0;
    }

    private static boolean hasFraction(List<NetChange> changes, int column) {
        for (NetChange change : changes) {
            Object value = valueOf(change, column);
            if ((value instanceof TemporalAccessor time && time.get(NANO_OF_SECOND) != 0)
                    || (value instanceof Duration span && span.toNanosPart() != 0)) {
                return true;
            }
        }
        return false;
    }

    private static int highestRung(List<NetChange> changes, int column) {
        return changes.stream()
                .mapToInt(change -> LADDER.indexOf(kindOf(valueOf(change, column))))
                .max()
                .orElse(0);
    }

    private static Kind kindOf(@Nullable Object value) {
        if (value == null || value instanceof Long || value instanceof Integer || value instanceof Boolean) {
            return Kind.LONG;
        }
        return value instanceof BigDecimal number
                        && number.scale() <= MOST_DIGITS
                        && number.precision() - number.scale() <= MOST_DIGITS
                ? Kind.DECIMAL
                : Kind.TEXT;
    }

    private static @Nullable Object valueOf(NetChange change, int column) {
        return change.row().isPresent(column) ? change.row().get(column) : null;
    }
}
