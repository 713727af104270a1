package io.changewire.canal;

import io.changewire.Source;
import io.changewire.spi.Bytes;
import io.changewire.spi.Cells;
import io.changewire.spi.Utf8;
import java.util.Arrays;

/** The {@code Header} of the entry being read. One instance serves all entries; its spans point into the message. */
final class EntryHeader {
    static final long EMPTY = Cells.span(0, 0);

    private static final long UNSET = Long.MIN_VALUE;

    final EntryExtras extras = new EntryExtras();

    long database;
    long table;

    private final RepeatedText fileText = new RepeatedText();
    private final RepeatedText gtidText = new RepeatedText();
    private long file;
    private long offset;
    private long serverId;
    private long time;
    private long gtid;

    void reset() {
        database = EMPTY;
        table = EMPTY;
        file = EMPTY;
        gtid = EMPTY;
        offset = 0;
        time = 0;
        serverId = UNSET;
        extras.clear();
    }

    /** Reads a header field. A second one in an entry merges into the first, as protobuf demands. */
    void read(byte[] bytes, ProtoReader in) {
        int end = in.enter();
        while (in.isBefore(end)) {
            int tag = in.tag();
            switch (tag) {
                case Tags.HEADER_FILE -> file = in.span();
                case Tags.HEADER_OFFSET -> offset = in.number();
                case Tags.HEADER_SERVER_ID -> serverId = in.number();
                case Tags.HEADER_TIME -> time = in.number();
                case Tags.HEADER_DATABASE -> database = in.span();
                case Tags.HEADER_TABLE -> table = in.span();
                case Tags.HEADER_GTID -> gtid = in.span();
                case Tags.HEADER_PROP -> extras.readPair(bytes, in);
                default -> in.skip(tag);
            }
        }
        in.leave(end);
    }

    /** Takes the GTID from elsewhere in the entry, if the header has none. */
    void offerGtid(long span) {
        if (Cells.length(gtid) == 0) {
            gtid = span;
        }
    }

    Source toSource(byte[] bytes) {
        Source.Builder source = Source.builder();
        if (time != 0) {
            source.timeMillis(time);
        }
        // MySQL's offsets have 32 bits, so in a log past 4 GB Canal can compute a negative one.
        if (Cells.length(file) > 0 && offset >= 0) {
            source.position(fileText.of(bytes, file), offset);
        }
        if (serverId != UNSET) {
            source.serverId(serverId);
        }
        if (Cells.length(gtid) > 0) {
            source.gtid(gtidText.of(bytes, gtid));
        }
        if (!extras.isEmpty()) {
            source.lazyExtras(extras.take());
        }
        return source.build();
    }

    static String text(byte[] bytes, long span) {
        return Cells.length(span) == 0 ? "" : Utf8.decode(bytes, Cells.offset(span), Cells.length(span));
    }

    /** Text that is usually what it was in the entry before, and then costs no new string. */
    private static final class RepeatedText {
        private static final int LONGEST_KEPT = 1 << 16;

        private byte[] utf8 = {};
        private String text = "";

        String of(byte[] bytes, long span) {
            int offset = Cells.offset(span);
            int length = Cells.length(span);
            if (length == utf8.length && Bytes.equal(bytes, offset, utf8, 0, length)) {
                return text;
            }
            String fresh = text(bytes, span);
            if (length <= LONGEST_KEPT) {
                utf8 = Arrays.copyOfRange(bytes, offset, offset + length);
                text = fresh;
            }
            return fresh;
        }
    }
}
