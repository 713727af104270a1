package io.changewire.cli.output;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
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
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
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
                List<Cell> values = cells.values(change);
                long width = 0;
                for (Cell value : values) {
                    width += value.width();
                }
                Row row = new Row(change.schema(), cells.operation(change), values, width);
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
        pageWidths += row.width();
        if (++pageRows == PAGE_ROWS || pageWidths > PAGE_WIDTHS) {
            flush();
        }
    }

    private void show(Cell note) {
        flush();
        console.print((last == Last.TABLE ? "\n" : "") + note + '\n');
        last = Last.NOTE;
    }

    @Override
    public void flush() {
        List<List<Row>> tables = List.copyOf(page.values());
        page.clear();
        pageRows = 0;
        pageWidths = 0;
        for (List<Row> rows : tables) {
            Cell heading = cells.heading(Text.name(rows.get(0).schema().table()));
            console.print((last == Last.NOTHING ? "" : "\n") + heading + '\n');
            console.print(align(rows).lines(2));
            last = Last.TABLE;
        }
    }

    /** A table's rows can differ in their columns, as minimal images do, so cells go by name. */
    private Grid align(List<Row> rows) {
        List<Cell> headings = new ArrayList<>(List.of(Cell.EMPTY));
        Map<String, Integer> byName = new HashMap<>();
        IdentityHashMap<RowSchema, int[]> places = new IdentityHashMap<>();
        for (Row row : rows) {
            if (!places.containsKey(row.schema())) {
                places.put(row.schema(), place(row, byName, headings));
            }
        }
        Grid grid = new Grid();
        grid.add(headings);
        Cell[] notLogged = headings.stream()
                .map(heading -> heading.isRightAligned() ? cells.notLogged().rightAligned() : cells.notLogged())
                .toArray(Cell[]::new);
        for (Row row : rows) {
            Cell[] line = notLogged.clone();
            line[0] = row.operation();
            int[] place = requireNonNull(places.get(row.schema()));
            for (int column = 0; column < place.length; column++) {
                line[place[column]] = row.values().get(column);
            }
            grid.add(Arrays.asList(line));
        }
        return grid;
    }

    /** Where each of the row's columns stands in a line. One that is new gets a heading at the end. */
    private int[] place(Row row, Map<String, Integer> byName, List<Cell> headings) {
        RowSchema schema = row.schema();
        int[] places = new int[schema.size()];
        for (int column = 0; column < places.length; column++) {
            String name = schema.column(column).name();
            places[column] = byName.computeIfAbsent(name, unseen -> headings.size());
            if (places[column] == headings.size()) {
                Cell heading = cells.heading(schema.keyColumns().contains(name) ? name + '*' : name);
                headings.add(row.values().get(column).isRightAligned() ? heading.rightAligned() : heading);
            }
        }
        return places;
    }

    @Override
    public void close() {
        flush();
    }

    private record Row(RowSchema schema, Cell operation, List<Cell> values, long width) {}

    /** What was printed last. A blank line sets each table apart. */
    private enum Last {
        NOTHING,
        NOTE,
        TABLE
    }
}
