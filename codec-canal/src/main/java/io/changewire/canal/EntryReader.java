package io.changewire.canal;

import static java.util.Objects.requireNonNull;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.Source;
import io.changewire.TransactionMark;
import io.changewire.WireMessage;
import io.changewire.spi.Cells;
import io.changewire.spi.mysql.CanalEventType;
import java.util.Arrays;
import java.util.List;

/** Turns an {@code Entry} into its events. Absent fields have the defaults of Canal's proto2 classes. */
final class EntryReader {
    private static final long NO_STORE_VALUE = Cells.ABSENT;
    private static final int USUAL_ROWS = 256;

    private final Catalog catalog;
    private final RowReader rows;
    private final EntryHeader header = new EntryHeader();

    private long[] rowSpans = new long[USUAL_ROWS];
    // Under partitionHash Canal splits a log event into entries of one row, so rows are counted across entries.
    private Source sourceOfLastRows = Source.UNKNOWN;
    private int nextRowIndex;

    EntryReader(Catalog catalog, Options options) {
        this.catalog = catalog;
        rows = new RowReader(catalog, options);
    }

    void startMessage() {
        nextRowIndex = 0;
        if (rowSpans.length > USUAL_ROWS) {
            rowSpans = new long[USUAL_ROWS];
        }
    }

    /** Reads an entry that is the whole message. Nothing states its length, so a missing last field means a cut. */
    void readBare(WireMessage message, ProtoReader in, List<ChangeEvent> events) {
        read(message, in, message.end(), events, NO_STORE_VALUE);
    }

    /** Reads an entry of a packet, up to {@code end}. */
    void read(WireMessage message, ProtoReader in, int end, List<ChangeEvent> events) {
        read(message, in, end, events, Cells.span(end, 0));
    }

    private void read(WireMessage message, ProtoReader in, int end, List<ChangeEvent> events, long defaultMark) {
        long type = EntryType.ROWDATA_VALUE;
        long store = NO_STORE_VALUE;
        header.reset();
        while (in.isBefore(end)) {
            int tag = in.tag();
            switch (tag) {
                case Tags.ENTRY_HEADER -> header.read(message.array(), in);
                case Tags.ENTRY_TYPE -> type = in.number();
                case Tags.ENTRY_STORE_VALUE -> store = in.span();
                default -> in.skip(tag);
            }
        }
        in.leave(end);
        long markStore = store == NO_STORE_VALUE ? defaultMark : store;
        switch ((int) type) {
            case EntryType.ROWDATA_VALUE -> readRowChange(message, open(message, in, store), events);
            case EntryType.TRANSACTIONBEGIN_VALUE ->
                events.add(readMark(message.array(), open(message, in, markStore), TransactionMark.Type.BEGIN));
            case EntryType.TRANSACTIONEND_VALUE ->
                events.add(readMark(message.array(), open(message, in, markStore), TransactionMark.Type.COMMIT));
            case EntryType.GTIDLOG_VALUE -> events.add(readGtid(message.array(), open(message, in, markStore)));
            case EntryType.HEARTBEAT_VALUE -> events.add(new Heartbeat(header.toSource(message.array())));
            default -> throw in.failure("an entry has an unknown entryType").advise("it is " + type);
        }
    }

    private static ProtoReader open(WireMessage message, ProtoReader entry, long store) {
        if (store == NO_STORE_VALUE) {
            throw entry.failure("an entry is truncated or damaged: it has no storeValue");
        }
        ProtoReader in = new ProtoReader();
        in.open(message, store);
        return in;
    }

    private TransactionMark readMark(byte[] bytes, ProtoReader in, TransactionMark.Type type) {
        long id = EntryHeader.EMPTY;
        boolean hasProps = false;
        while (in.hasMore()) {
            int tag = in.tag();
            if (tag == Tags.TRANSACTION_ID) {
                id = in.span();
            } else if (tag == Tags.TRANSACTION_PROP) {
                hasProps = true;
                header.extras.readPair(bytes, in);
            } else if (tag == Tags.TRANSACTION_THREAD_ID && type == TransactionMark.Type.BEGIN) {
                header.extras.putThreadId(in.number());
            } else {
                in.skip(tag);
            }
        }
        Source source = header.toSource(bytes);
        if (hasProps && source.extras().containsKey(EntryExtras.XA_XID)) {
            boolean prepared = EntryExtras.XA_END.equals(source.extras().get(EntryExtras.XA_TYPE));
            String xid = requireNonNull(source.extras().get(EntryExtras.XA_XID));
            return new TransactionMark(prepared ? TransactionMark.Type.PREPARE : type, xid, source);
        }
        return new TransactionMark(type, EntryHeader.text(bytes, id), source);
    }

    /** The store value is a {@code Pair} of the word "gtid" and the GTID. */
    private Heartbeat readGtid(byte[] bytes, ProtoReader in) {
        while (in.hasMore()) {
            int tag = in.tag();
            if (tag == Tags.PAIR_VALUE) {
                header.offerGtid(in.span());
            } else {
                in.skip(tag);
            }
        }
        return new Heartbeat(header.toSource(bytes));
    }

    private void readRowChange(WireMessage message, ProtoReader in, List<ChangeEvent> events) {
        byte[] bytes = message.array();
        KnownTable table = catalog.table(bytes, header.database, header.table);
        int typeNumber = CanalEntry.EventType.UPDATE_VALUE;
        boolean isDdl = false;
        long sql = EntryHeader.EMPTY;
        int rowCount = 0;
        while (in.hasMore()) {
            int tag = in.tag();
            switch (tag) {
                case Tags.CHANGE_ROW -> {
                    if (!table.kept) {
                        return;
                    }
                    addRowSpan(rowCount++, in.span());
                }
                case Tags.CHANGE_EVENT_TYPE -> typeNumber = (int) in.number();
                case Tags.CHANGE_IS_DDL -> isDdl = in.flag();
                case Tags.CHANGE_SQL -> sql = in.span();
                case Tags.CHANGE_PROP -> header.extras.readPair(bytes, in);
                case Tags.CHANGE_DDL_DATABASE -> header.extras.put(EntryExtras.DDL_DATABASE, bytes, in.span());
                default -> in.skip(tag);
            }
        }
        CanalEventType type = CanalEventType.withNumber(typeNumber);
        if (type == null) {
            throw in.failure("an entry has an unknown eventType")
                    .advise("it is " + typeNumber)
                    .in(table.id);
        }
        Operation operation = type.operation();
        if (rowCount == 0) {
            events.add(type.eventWithoutRows(isDdl, table.id, EntryHeader.text(bytes, sql), header.toSource(bytes)));
        } else if (operation == null) {
            throw in.failure("an entry of type " + type + " has rows").in(table.id);
        } else {
            readRows(message, table, operation, rowCount, events);
        }
    }

    private void addRowSpan(int index, long span) {
        if (index == rowSpans.length) {
            rowSpans = Arrays.copyOf(rowSpans, 2 * index);
        }
        rowSpans[index] = span;
    }

    private void readRows(
            WireMessage message, KnownTable table, Operation operation, int count, List<ChangeEvent> events) {
        Source source = header.toSource(message.array());
        if (nextRowIndex > 0 && !source.position().equals(sourceOfLastRows.position())) {
            nextRowIndex = 0;
        }
        sourceOfLastRows = source;
        for (int row = 0; row < count; row++) {
            events.add(rows.read(message, rowSpans[row], table, operation, source, nextRowIndex++));
        }
    }
}
