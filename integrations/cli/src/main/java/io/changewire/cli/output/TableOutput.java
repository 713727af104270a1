package io.changewire.cli.output;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.cli.input.Message;
import io.changewire.cli.pipeline.Output;
import io.changewire.cli.terminal.Cell;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Grid;
import io.changewire.cli.terminal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Shows rows to a person, aligned under their tables. Aligning needs the rows ahead, so they go out a page at a time.
 * Any other event, such as DDL, ends the page and stands in its place in the stream.
 */
public final class TableOutput implements Output {
    private static final int PAGE_ROWS = 500;
    private static final int PAGE_WIDTHS = 1 << 20;

    private final Console console;
    private final TableCells cells;
    private final Map<TableId, List<Row>> page = new LinkedHashMap<>();
    private int pageRows;
    private long pageWidths;
    private Last last = Last.NOTHING;

    /** {@code maxWidth} is the most columns of the terminal that a value takes. */
    public TableOutput(Console console, int maxWidth) {
        this.console = console;
        cells = new TableCells(console.hasColor(), maxWidth);
    }

    /** The marks around every transaction would bury the rows, but one that takes rows back must show. */
    @Override
    public boolean accepts(ChangeEvent event) {
        return event instanceof TransactionMark mark
                ? mark.type() != TransactionMark.Type.BEGIN && mark.type() != TransactionMark.Type.COMMIT
                : event.kind() != ChangeEvent.Kind.HEARTBEAT;
    }

    @Override
    public EventWriter.Prepared prepare(Message message, List<ChangeEvent> events) {
        List<Runnable> steps = new ArrayList<>(events.size());
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change) {
                Row row = new Row(change.schema(), cells.operation(change), cells.values(change));
                steps.add(() -> add(row));
            } else {
                Cell note = cells.note(event);
                steps.add(() -> show(note));
            }
        }
        return () -> steps.forEach(Runnable::run);
    }

    private void add(Row row) {
        page.computeIfAbsent(row.schema().table(), table -> new ArrayList<>()).add(row);
        for (Cell cell : row.values()) {
            pageWidths += cell.width();
        }
        if (++pageRows == PAGE_ROWS || pageWidths > PAGE_WIDTHS) {
            flush();
        }
    }

    private void show(Cell note) {
        flush();
        console.print((last == Last.TABLE ? "\n" : "") + note.text() + '\n');
        last = Last.NOTE;
    }

    @Override
    public void flush() {
        if (page.isEmpty()) {
            return;
        }
        StringBuilder text = new StringBuilder();
        page.forEach((table, rows) -> {
            text.append(last == Last.NOTHING ? "" : "\n")
                    .append(cells.heading(Text.name(table)).text())
                    .append('\n');
            align(rows).appendTo(text, 2);
            last = Last.TABLE;
        });
        page.clear();
        pageRows = 0;
        pageWidths = 0;
        console.print(text);
    }

    /** A table's rows can differ in their columns, as minimal images do, so cells go by name. */
    private Grid align(List<Row> rows) {
        List<Cell> headings = new ArrayList<>(List.of(Cell.EMPTY));
        Map<String, Integer> places = new LinkedHashMap<>();
        RowSchema seen = null;
        for (Row row : rows) {
            if (!row.schema().equals(seen)) {
                seen = row.schema();
                for (int column = 0; column < seen.size(); column++) {
                    String name = seen.column(column).name();
                    if (places.putIfAbsent(name, headings.size()) == null) {
                        Cell heading = cells.heading(seen.keyColumns().contains(name) ? name + '*' : name);
                        headings.add(row.values().get(column).isRightAligned() ? heading.rightAligned() : heading);
                    }
                }
            }
        }
        Grid grid = new Grid();
        grid.add(headings);
        List<Cell> notLogged = headings.stream()
                .map(heading -> heading.isRightAligned() ? cells.notLogged().rightAligned() : cells.notLogged())
                .toList();
        for (Row row : rows) {
            List<Cell> line = new ArrayList<>(notLogged);
            line.set(0, row.operation());
            List<Column> columns = row.schema().columns();
            for (int column = 0; column < columns.size(); column++) {
                line.set(
                        places.getOrDefault(columns.get(column).name(), 0),
                        row.values().get(column));
            }
            grid.add(line);
        }
        return grid;
    }

    @Override
    public void close() {
        flush();
    }

    private record Row(RowSchema schema, Cell operation, List<Cell> values) {}

    /** What was printed last. A blank line sets each table apart. */
    private enum Last {
        NOTHING,
        NOTE,
        TABLE
    }
}
