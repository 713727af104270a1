package io.changewire.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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

    public void appendTo(StringBuilder text, int indent) {
        text.append(UTF_8.decode(lines(indent)));
    }

    /** The UTF-8 of a line for each row. No line ends in padding. */
    public ByteBuffer lines(int indent) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        long beyondWidths = 0;
        for (List<Cell> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                Cell cell = row.get(column);
                widths[column] = Math.max(widths[column], cell.width());
                beyondWidths += cell.utf8.length - cell.width();
            }
        }
        long lineWidth = indent + IntStream.of(widths).asLongStream().sum() + (long) GAP * widths.length + 1;
        byte[] lines = new byte[Math.toIntExact(rows.size() * lineWidth + beyondWidths)];
        Arrays.fill(lines, (byte) ' ');
        int end = 0;
        for (List<Cell> row : rows) {
            end = write(row, widths, indent, lines, end);
        }
        return ByteBuffer.wrap(lines, 0, end);
    }

    /** Writes a line over spaces, and returns its end. */
    private static int write(List<Cell> row, int[] widths, int indent, byte[] lines, int start) {
        int end = start;
        int at = start + indent;
        for (int column = 0; column < row.size(); column++) {
            Cell cell = row.get(column);
            int padding = widths[column] - cell.width();
            if (cell.utf8.length > 0) {
                int from = cell.isRightAligned() ? at + padding : at;
                System.arraycopy(cell.utf8, 0, lines, from, cell.utf8.length);
                end = from + cell.utf8.length;
            }
            at += cell.utf8.length + padding + GAP;
        }
        lines[end] = '\n';
        return end + 1;
    }
}
