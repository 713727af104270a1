package io.changewire.cli.output;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.cli.terminal.Cell;
import io.changewire.cli.terminal.Cell.Style;
import io.changewire.cli.terminal.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How {@code --table} spells events. Safe on any thread. */
final class TableCells {
    private static final String NULL = "NULL";
    private static final String NOT_LOGGED = "?";
    private static final Cell ARROW = Cell.of(" → ");

    private final boolean color;
    private final int maxWidth;
    private final Cell nullValue;
    private final Map<Operation, Cell> operations = new EnumMap<>(Operation.class);

    TableCells(boolean color, int maxWidth) {
        this.color = color;
        this.maxWidth = maxWidth;
        nullValue = styled(Cell.of(NULL), Style.FAINT);
        Map.of(Operation.INSERT, Style.GREEN, Operation.UPDATE, Style.YELLOW, Operation.DELETE, Style.RED)
                .forEach((operation, style) -> operations.put(operation, styled(Cell.of(Text.word(operation)), style)));
    }

    private Cell styled(Cell cell, Style style) {
        return color ? cell.in(style) : cell;
    }

    Cell heading(String text) {
        return styled(Cell.of(text), Style.BOLD);
    }

    Cell notLogged() {
        return styled(Cell.of(NOT_LOGGED), Style.FAINT);
    }

    Cell operation(RowChange change) {
        return change.isSnapshot()
                ? styled(Cell.of("snapshot"), Style.GREEN)
                : operations.getOrDefault(change.operation(), Cell.EMPTY);
    }

    /** A cell for each column of the row's schema. */
    List<Cell> values(RowChange change) {
        List<Cell> cells = new ArrayList<>(change.schema().size());
        for (int column = 0; column < change.schema().size(); column++) {
            Cell cell = cell(change, column);
            cells.add(
                    switch (change.schema().column(column).type().kind()) {
                        case INT, LONG, BIG_INTEGER, DECIMAL, FLOAT, DOUBLE -> cell.rightAligned();
                        default -> cell;
                    });
        }
        return cells;
    }

    private Cell cell(RowChange change, int column) {
        RowImage before = change.before();
        RowImage after = change.after();
        if (change.operation() != Operation.UPDATE || before == null || after == null) {
            return value(change.row(), column, null);
        }
        if (!after.isPresent(column)) {
            return value(before, column, null); // A minimal image has the key only there.
        }
        return change.isChanged(column)
                ? value(before, column, Style.RED).followedBy(ARROW).followedBy(value(after, column, Style.GREEN))
                : value(after, column, null);
    }

    private Cell value(RowImage row, int column, @Nullable Style style) {
        if (!row.isPresent(column)) {
            return notLogged();
        }
        String text = row.getString(column);
        if (text == null) {
            return style == null ? nullValue : styled(Cell.of(NULL), style);
        }
        boolean misleads = text.isEmpty()
                || text.equals(NULL)
                || text.equals(NOT_LOGGED)
                || text.charAt(0) == ' '
                || text.charAt(text.length() - 1) == ' ';
        Cell cell = Cell.of(misleads ? '"' + text + '"' : text, maxWidth);
        return style == null ? cell : styled(cell, style);
    }

    /** The line for an event that is no row. */
    Cell note(ChangeEvent event) {
        String text = Text.word(event.kind());
        if (event instanceof SchemaChange change) {
            text += about(change.table(), change.sql());
        } else if (event instanceof Truncate truncate) {
            text += about(truncate.table(), truncate.sql());
        } else if (event instanceof Statement statement) {
            text += (statement.rowsMissing() ? " (rows missing)" : "") + about(statement.table(), statement.sql());
        } else if (event instanceof TransactionMark mark) {
            text += (' ' + Text.word(mark.type()) + ' ' + mark.id()).stripTrailing();
        }
        return styled(Cell.of("-- " + text), Style.FAINT);
    }

    private static String about(TableId table, String sql) {
        return (table.equals(TableId.UNKNOWN) ? "" : " " + table) + (sql.isEmpty() ? "" : ": " + sql);
    }
}
