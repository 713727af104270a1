package io.changewire.benchmarks;

import static io.changewire.benchmarks.Report.print;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Draws the rows of a {@link Report} on standard input as a bar chart, in SVG on standard output. */
public final class Chart {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| ([^|]+) \\| [^|]+ \\| ([^|]+) \\| ([0-9.]+)x \\|");
    private static final int LEFT = 330;
    private static final int WIDTH = 380;
    private static final int ROW_HEIGHT = 28;

    private Chart() {}

    public static void main(String[] args) throws IOException {
        List<MatchResult> rows = ROW.matcher(new String(System.in.readAllBytes(), UTF_8).replace("**", ""))
                .results()
                .toList();
        double unit = WIDTH / rows.stream().mapToDouble(Chart::ratio).max().orElseThrow();
        int bottom = ROW_HEIGHT * rows.size() + 12;
        print(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                LEFT + WIDTH + 60, bottom + 28);
        print("<rect width='100%%' height='100%%' fill='white'/>");
        for (int i = 0; i < rows.size(); i++) {
            MatchResult row = rows.get(i);
            int top = 12 + ROW_HEIGHT * i;
            String label =
                    (row.group(1) + " vs " + row.group(2)).replace("&", "&amp;").replace("<", "&lt;");
            print("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, top + 14, label);
            print("<rect x='%d' y='%d' width='%.0f' height='20' fill='#3573b9'/>", LEFT, top, unit * ratio(row));
            print("<text x='%.0f' y='%d'>%sx</text>", LEFT + unit * ratio(row) + 6, top + 14, row.group(3));
        }
        print("<path d='M%.0f 6V%d' stroke='#555' stroke-dasharray='3'/>", LEFT + unit, bottom);
        print("<text x='%.0f' y='%d' text-anchor='middle'>the peer's speed</text>", LEFT + unit, bottom + 16);
        print("</svg>");
    }

    private static double ratio(MatchResult row) {
        return Double.parseDouble(row.group(3));
    }
}
