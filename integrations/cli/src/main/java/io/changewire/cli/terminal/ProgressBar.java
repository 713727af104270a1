package io.changewire.cli.terminal;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** One line on standard error that is drawn over again. Short work never shows it. */
final class ProgressBar {
    private static final long FIRST_DELAY = Duration.ofSeconds(1).toNanos();
    private static final long INTERVAL = Duration.ofMillis(200).toNanos();
    private static final int WIDTH = 20;

    private final PrintWriter err;
    private final long start = System.nanoTime();
    private long due = start + FIRST_DELAY;
    private int shown;

    ProgressBar(PrintWriter err) {
        this.err = err;
    }

    /** True once in each interval. */
    boolean isDue() {
        long now = System.nanoTime();
        if (now - due < 0) {
            return false;
        }
        due = now + INTERVAL;
        return true;
    }

    void draw(long messages, long done, long total) {
        String line = Text.count(messages, "message");
        if (total > 0 && done > 0) {
            double part = Math.min((double) done / total, 1);
            int filled = (int) (part * WIDTH);
            double secondsLeft = (System.nanoTime() - start) / 1e9 * (1 - part) / part;
            line = String.format(
                    Locale.ROOT,
                    "[%s%s] %3d%%  %s, %.0f s left",
                    "#".repeat(filled),
                    "-".repeat(WIDTH - filled),
                    (int) (part * 100),
                    line,
                    secondsLeft);
        }
        err.print('\r' + line + " ".repeat(Math.max(shown - line.length(), 0)));
        err.flush();
        shown = line.length();
    }

    void clear() {
        if (shown > 0) {
            err.print('\r' + " ".repeat(shown) + '\r');
            err.flush();
            shown = 0;
        }
    }
}
