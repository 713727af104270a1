package io.changewire.avro.datum;

import static java.util.Objects.requireNonNull;

import io.changewire.RowImage;
import io.changewire.spi.Bytes;
import io.changewire.spi.Cells;
import io.changewire.spi.Utf8;
import io.changewire.spi.connect.DebeziumMessage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of the message being decoded, as cells. A text that the previous message had too is not built again. */
final class EnvelopeMembers extends DebeziumMessage {
    private static final int MEMBERS = Member.values().length;
    private static final int LONGEST_REMEMBERED = 128;

    private final RowCells row = new RowCells(MEMBERS);
    private final byte[] lastBytes = new byte[MEMBERS * LONGEST_REMEMBERED];
    private final int[] lastLengths = new int[MEMBERS];
    private final String[] lastTexts = new String[MEMBERS];
    private @Nullable EnvelopeExtras message;

    EnvelopeMembers() {
        Arrays.fill(lastTexts, "");
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes this class's arrays.
    static int slot(Member member) {
        return member.ordinal();
    }

    /** Empties the cells, for the next message to fill by {@link #slot}. */
    RowCells start() {
        Arrays.fill(row.cells, Cells.ABSENT);
        return row;
    }

    /** Names the message that the cells' spans are of. */
    void show(EnvelopeExtras message) {
        this.message = message;
    }

    @Override
    protected @Nullable String text(Member member) {
        if (member == Member.CHANGE_TYPE || member == Member.CHANGE_TABLE) {
            return ofFirstChange(member == Member.CHANGE_TYPE ? "type" : "id");
        }
        int slot = slot(member);
        long cell = row.cells[slot];
        return Cells.isSpan(cell) ? text(slot, Cells.offset(cell), Cells.length(cell)) : null;
    }

    private String text(int slot, int offset, int length) {
        byte[] bytes = requireNonNull(message).bytes;
        int remembered = slot * LONGEST_REMEMBERED;
        if (length == lastLengths[slot] && Bytes.equal(bytes, offset, lastBytes, remembered, length)) {
            return lastTexts[slot];
        }
        String text = Utf8.decode(bytes, offset, length);
        if (length <= LONGEST_REMEMBERED) {
            System.arraycopy(bytes, offset, lastBytes, remembered, length);
            lastLengths[slot] = length;
            lastTexts[slot] = text;
        }
        return text;
    }

    private @Nullable String ofFirstChange(String field) {
        return requireNonNull(message).whole().toMap().get("tableChanges") instanceof List<?> changes
                        && !changes.isEmpty()
                        && changes.get(0) instanceof RowImage change
                        && change.isPresent(field)
                ? change.getString(field)
                : null;
    }

    @Override
    protected long number(Member member) {
        long cell = row.cells[slot(member)];
        if (Cells.isEncoded(cell)) {
            return Cells.value(cell);
        }
        return cell == Cells.OBJECT && requireNonNull(row.objects)[slot(member)] instanceof Long wide
                ? wide
                : NO_NUMBER;
    }
}
