package io.changewire.canal;

import io.changewire.spi.ByteRun;
import io.changewire.spi.Cells;

/** Text that is usually what it was in the entry before, and then costs no new string. */
final class RepeatedText {
    private static final int LONGEST_KEPT = 1 << 16;

    private ByteRun utf8 = ByteRun.of("");
    private String text = "";

    String of(byte[] bytes, long span) {
        return utf8.fills(bytes, Cells.offset(span), Cells.end(span)) ? text : change(bytes, span);
    }

    private String change(byte[] bytes, long span) {
        String fresh = Spans.text(bytes, span);
        if (Cells.length(span) <= LONGEST_KEPT) {
            utf8 = ByteRun.of(bytes, Cells.offset(span), Cells.end(span));
            text = fresh;
        }
        return fresh;
    }
}
