package io.changewire.cli.export;

import io.changewire.ChangeEvent;
import io.changewire.EncodeException;
import io.changewire.EventSerializer;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps on disk the rows of the tables that the batcher has no room for, and gives them to it a shelf of tables at a time.
 * With too many tables at once, its batches would have a row or two each, and a batch costs as much as hundreds of rows.
 */
final class Backlog {
    private static final int BYTES_OF_AN_EMPTY_COLUMN = 600;

    /** The columns of all tables on a shelf. Even when empty, they take a quarter of the batcher's memory. */
    private static final long COLUMNS_OF_A_SHELF = TableFiles.BATCHING_BYTES / 4 / BYTES_OF_AN_EMPTY_COLUMN;

    /** About what {@code _op} and the log's other columns add to a table's. */
    private static final int OWN_COLUMNS = 6;

    private static final int BYTES_OF_A_WRITE = 1 << 15;
    private static final long MOST_BYTES_OF_A_SHELF = 256L << 20;
    private static final int BYTES_OF_A_PLACE = 2 * Long.BYTES + Integer.BYTES;

    /** Stands in for a row that is shelved, so that the message's other events keep their numbers. */
    private static final ChangeEvent SHELVED = Heartbeat.builder().build();

    private static final Work<Map.Entry<Shelf, byte[]>> SHELVE =
            row -> row.getKey().add(row.getValue());

    /** Takes all of the events or none. They are numbered from {@code sequence}. */
    interface Batcher {
        void add(List<ChangeEvent> events, long sequence, int partition, long offset);
    }

    private final Batcher batcher;
    private final ExportFolder folder;
    /** The first tables, whose rows never wait. */
    private final Shelf direct;

    private final List<Shelf> shelves = new ArrayList<>();
    private final Map<TableId, Shelf> shelfOfTable = new HashMap<>();
    private @Nullable RowSchema lastDirect;

    Backlog(Batcher batcher, ExportFolder folder) {
        this.batcher = batcher;
        this.folder = folder;
        direct = new Shelf();
        shelves.add(direct);
    }

    /** Takes all of a message's events or, if the message is bad, none. */
    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    void add(List<ChangeEvent> events, long sequence, int partition, long offset) {
        List<ChangeEvent> now = events;
        List<Map.Entry<Shelf, byte[]>> later = List.of();
        for (int i = 0; i < events.size(); i++) {
            if (events.get(i) instanceof RowChange change && change.schema() != lastDirect) {
                Shelf shelf = shelfOf(change.schema());
                if (shelf == direct) {
                    lastDirect = change.schema();
                    continue;
                }
                if (later.isEmpty()) {
                    now = new ArrayList<>(events);
                    later = new ArrayList<>();
                }
                now.set(i, SHELVED);
                later.add(Map.entry(shelf, store(change, sequence + i, partition, offset)));
            }
        }
        batcher.add(now, sequence, partition, offset);
        later.forEach(SHELVE);
    }

    private Shelf shelfOf(RowSchema schema) {
        Shelf shelf = shelfOfTable.get(schema.table());
        if (shelf == null) {
            if (shelves.get(shelves.size() - 1).columns >= COLUMNS_OF_A_SHELF) {
                shelves.add(new Shelf());
            }
            shelf = shelves.get(shelves.size() - 1);
            shelf.columns += schema.size() + OWN_COLUMNS;
            shelfOfTable.put(schema.table(), shelf);
        }
        return shelf;
    }

    private static byte[] store(RowChange change, long sequence, int partition, long offset) {
        // Once the row is shelved, its message can no longer be refused.
        change.checkValues();
        byte[] event = EventSerializer.toBytes(change);
        return ByteBuffer.allocate(BYTES_OF_A_PLACE + event.length)
                .putLong(sequence)
                .putInt(partition)
                .putLong(offset)
                .put(event)
                .array();
    }

    private void restore(byte[] stored) throws IOException {
        ByteBuffer place = ByteBuffer.wrap(stored);
        ChangeEvent event = EventSerializer.fromBytes(Arrays.copyOfRange(stored, BYTES_OF_A_PLACE, stored.length));
        try {
            batcher.add(List.of(event), place.getLong(), place.getInt(), place.getLong());
        } catch (EncodeException | UnavailableException e) {
            // The message at hand is not the one at fault.
            throw Failure.badData(String.valueOf(e.getMessage()));
        }
    }

    /** Gives the batcher every row that waits. */
    void drain() throws IOException {
        for (Shelf shelf : shelves) {
            shelf.drain();
        }
    }

    private final class Shelf {
        private final Spill onDisk = new Spill(folder.newScratch());
        private final List<byte[]> inMemory = new ArrayList<>();
        private long bytesOnDisk;
        private long bytesInMemory;
        long columns;

        void add(byte[] stored) throws IOException {
            inMemory.add(stored);
            bytesInMemory += stored.length;
            if (bytesOnDisk >= MOST_BYTES_OF_A_SHELF) {
                drain();
            } else if (bytesInMemory >= BYTES_OF_A_WRITE) {
                onDisk.add(inMemory);
                inMemory.clear();
                bytesOnDisk += bytesInMemory;
                bytesInMemory = 0;
            }
        }

        void drain() throws IOException {
            Work<byte[]> restore = Backlog.this::restore;
            onDisk.drainTo(stored -> stored.forEach(restore));
            inMemory.forEach(restore);
            inMemory.clear();
            bytesOnDisk = 0;
            bytesInMemory = 0;
        }
    }
}
