package io.changewire.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rows of cells, aligned in columns. */
public final class Grid {
    private static final int GAP = 2;

    private final List<List<Cell>> rows = new ArrayList<>();

    public void add(List<Cell> row) {
        rows.add(row);
    }

    public void add(String... row) {
        add(Stream.of(row).map(Cell::of).toList());
    }

    /** Appends a line for each row. No line ends in padding. */
    public void appendTo(StringBuilder text, int indent) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<Cell> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).width());
            }
        }
        for (List<Cell> row : rows) {
            int owed = indent;
            for (int column = 0; column < row.size(); column++) {
                Cell cell = row.get(column);
                int padding = widths[column] - cell.width();
                owed += cell.isRightAligned() ? padding : 0;
                if (!cell.text().isEmpty()) {
                    for (; owed > 0; owed--) {
                        text.append(' ');
                    }
                    text.append(cell.text());
                }
                owed += GAP + (cell.isRightAligned() ? 0 : padding);
            }
            text.append('\n');
        }
    }
}
