package io.changewire.json.scan;

import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes images and updates of a scan's rows, once for each row. They hold a copy of its bytes. */
public final class Changes {
    /** A format's correction of an update's cells, made just before they become images. */
    public interface Repair {
        void apply(byte[] bytes, long @Nullable [] before, long[] after);
    }

    private Changes() {}

    public static RowImage image(Scan<?> scan, RowSchema schema, Row row) {
        return new CellRow(schema, detach(scan, row, 0), row.cells, null);
    }

    /**
     * An update, whose images share one copy.
     *
     * @param beforeIsSparse whether a column that {@code before} lacks is unchanged, rather than absent
     */
    public static RowChange.Builder update(
            Scan<?> scan,
            RowSchema schema,
            @Nullable Row before,
            Row after,
            boolean beforeIsSparse,
            @Nullable Repair repair) {
        byte[] copy = detach(scan, after, before == null ? 0 : before.end - before.start);
        if (before != null) {
            int afterLength = after.end - after.start;
            System.arraycopy(scan.bytes, before.start, copy, afterLength, before.end - before.start);
            before.moveBy(afterLength, beforeIsSparse ? after.cells : null);
        }
        if (repair != null) {
            repair.apply(copy, before == null ? null : before.cells, after.cells);
        }
        RowImage old = before == null ? null : new CellRow(schema, copy, before.cells, null);
        return RowChange.update(old, new CellRow(schema, copy, after.cells, null));
    }

    private static byte[] detach(Scan<?> scan, Row row, int moreRoom) {
        // A spare word lets readers load the last value in one go.
        return Arrays.copyOfRange(scan.bytes, row.start, row.end + moreRoom + Long.BYTES - 1);
    }
}
