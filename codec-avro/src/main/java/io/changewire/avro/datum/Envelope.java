package io.changewire.avro.datum;

import io.changewire.RowImage;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.connect.DebeziumMessage;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's messages, as its bytes and a cell for each member. It also supplies the event's extras, which it
 * reads from the bytes again when they are asked for.
 */
final class Envelope extends DebeziumMessage implements Supplier<Map<String, String>> {
    static final int MEMBERS = Member.values().length;

    private static final String[] LETTERS =
            IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);

    private final RecordNode record;
    private final EnvelopeExtras extras;
    private final byte[] bytes;
    private final RowCells members;
    private final int origin;

    /** The spans of {@code members} count from {@code origin}. A number can be a span too, of its encoding. */
    Envelope(RecordNode record, EnvelopeExtras extras, byte[] bytes, RowCells members, int origin) {
        this.record = record;
        this.extras = extras;
        this.bytes = bytes;
        this.members = members;
        this.origin = origin;
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes cells.
    static int slot(Member member) {
        return member.ordinal();
    }

    @Override
    protected @Nullable String text(Member member) {
        if (member == Member.CHANGE_TYPE || member == Member.CHANGE_TABLE) {
            return ofFirstChange(member == Member.CHANGE_TYPE ? "type" : "id");
        }
        long cell = members.cells[slot(member)];
        if (!Cells.isSpan(cell)) {
            return (String) members.objectAt(slot(member));
        }
        int offset = origin + Cells.offset(cell);
        if (member == Member.GTID) {
            // The one text that is built for each message. With a call of its own, the JIT inlines only this one.
            return Utf8.decode(bytes, offset, Cells.length(cell));
        }
        return Cells.length(cell) == 1 && bytes[offset] >= 0
                ? LETTERS[bytes[offset]]
                : Utf8.decode(bytes, offset, Cells.length(cell));
    }

    @Override
    protected long number(Member member) {
        long cell = members.cells[slot(member)];
        if (Cells.isSpan(cell)) {
            return FieldMatcher.shortNumberAt(bytes, origin + Cells.offset(cell));
        }
        if (Cells.isEncoded(cell)) {
            return Cells.value(cell);
        }
        return members.objectAt(slot(member)) instanceof Long wide ? wide : NO_NUMBER;
    }

    @Override
    protected @Nullable Object tableChanges() {
        return whole().toMap().get("tableChanges");
    }

    private @Nullable String ofFirstChange(String field) {
        return tableChanges() instanceof List<?> changes
                        && !changes.isEmpty()
                        && changes.get(0) instanceof RowImage change
                        && change.isPresent(field)
                ? change.getString(field)
                : null;
    }

    /** The message as a plain record. */
    private RowImage whole() {
        return record.read(Input.ofChecked(bytes, Cells.span(0, bytes.length), record.shapes));
    }

    @Override
    public Map<String, String> get() {
        return extras.of(whole());
    }
}
