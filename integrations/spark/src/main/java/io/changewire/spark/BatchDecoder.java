package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.internal.guard.Sieve;
import io.changewire.internal.stored.StoredBatch;
import io.changewire.sql.FoldInput;
import io.changewire.tables.ForeignKey;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple3;

/**
 * The first stage of {@link NetChanges}. A task decodes its messages, and packs their events into blocks: each is a
 * table's {@linkplain TableGroups#keyOf key}, the name of a Kafka partition, and a {@link StoredBatch}. The task's last
 * block holds its {@link Contents}, and has the key {@link #CONTENTS}.
 */
final class BatchDecoder implements FlatMapFunction<Iterator<InternalRow>, Tuple3<String, String, byte[]>> {
    @Serial
    private static final long serialVersionUID = 1;

    static final String CONTENTS = "";

    private static final int BLOCK_BYTES = 1 << 20;
    private static final int MAX_OPEN_BYTES = 32 << 20;

    private final CallOptions options;
    private final UUID call;
    private final BadMessages badMessages;

    private BatchDecoder(CallOptions options, UUID call) {
        this.options = options;
        this.call = call;
        badMessages = new BadMessages(options.all(), new StructType());
    }

    /** The blocks of a batch. Calls with the same {@code call} share their decoders. */
    static JavaRDD<Tuple3<String, String, byte[]>> blocksOf(Dataset<Row> batch, CallOptions options, UUID call) {
        if (Stream.of("value", "partition", "offset").anyMatch(name -> !has(batch, name))) {
            throw new IllegalArgumentException(
                    "The batch needs the columns value, partition and offset of Spark's Kafka"
                            + " source. For a file, add the partition 0, and an offset that counts its messages");
        }
        return batch.select(
                        column(batch, "value", DataTypes.BinaryType),
                        column(batch, "key", DataTypes.BinaryType),
                        column(batch, "topic", DataTypes.StringType),
                        column(batch, "headers", MessageColumns.HEADERS),
                        column(batch, "partition", DataTypes.IntegerType),
                        column(batch, "offset", DataTypes.LongType))
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(new BatchDecoder(options, call));
    }

    /** Runs the stage, and adds up what its tasks found. */
    static Contents contentsOf(JavaRDD<Tuple3<String, String, byte[]>> blocks) {
        Contents all = new Contents(new HashMap<>(), new HashSet<>(), new HashSet<>(), new TreeMap<>());
        for (var block : blocks.filter(it -> it._1().equals(CONTENTS)).collect()) {
            Contents ofTask = Parcels.unpack(block._3(), Contents.class);
            ofTask.sizes.forEach((key, size) -> all.sizes.merge(key, size, Long::sum));
            all.links.addAll(ofTask.links);
            all.foreignKeys.addAll(ofTask.foreignKeys);
            ofTask.offsets.forEach((partition, sum) -> all.offsets.merge(partition, sum, Long::sum));
        }
        return all;
    }

    static boolean has(Dataset<Row> batch, String name) {
        return Stream.of(batch.columns()).anyMatch(name::equalsIgnoreCase);
    }

    private static Column column(Dataset<Row> batch, String name, DataType type) {
        return (has(batch, name) ? batch.col(name) : functions.lit(null)).cast(type);
    }

    @Override
    public Iterator<Tuple3<String, String, byte[]>> call(Iterator<InternalRow> messages) {
        return new Task(messages);
    }

    /**
     * What a task found.
     *
     * @param sizes by table key, the bytes of its blocks
     * @param links for each statement, the keys of the tables that it concerns
     * @param foreignKeys for each one that a statement declares, the keys of its two tables
     * @param offsets by partition, the sum of its messages' offsets plus one, which tells this batch from another
     */
    record Contents(
            Map<String, Long> sizes, Set<List<String>> links, Set<List<String>> foreignKeys, Map<String, Long> offsets)
            implements Serializable {}

    private record Place(String partition, TableId table) {}

    private final class Task implements Iterator<Tuple3<String, String, byte[]>> {
        private final Iterator<InternalRow> messages;
        private final Sieve sieve = MessageFunction.sieve(call, options.decoder());
        private final Contents contents =
                new Contents(new HashMap<>(), new HashSet<>(), new HashSet<>(), new HashMap<>());
        private final Map<Place, StoredBatch> open = new HashMap<>();
        private final FoldInput input = new FoldInput();
        private final Queue<Tuple3<String, String, byte[]>> ready = new ArrayDeque<>();
        private long openBytes;
        private boolean hasEnded;

        // The partition of the last message, and its name.
        private UTF8String topic = UTF8String.EMPTY_UTF8;
        private int number;
        private String partition = "";

        Task(Iterator<InternalRow> messages) {
            this.messages = messages;
        }

        @Override
        public boolean hasNext() {
            while (ready.isEmpty() && !hasEnded) {
                if (messages.hasNext()) {
                    decode(messages.next());
                } else {
                    closeAll();
                    ready.add(new Tuple3<>(CONTENTS, "", Parcels.pack(contents)));
                    hasEnded = true;
                }
            }
            return !ready.isEmpty();
        }

        @Override
        public Tuple3<String, String, byte[]> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return ready.remove();
        }

        private void decode(InternalRow row) {
            if (row.isNullAt(4) || row.isNullAt(5)) {
                throw new IllegalArgumentException("A message's partition or offset is NULL, so its order is unknown");
            }
            UTF8String ofRow = row.isNullAt(2) ? UTF8String.EMPTY_UTF8 : row.getUTF8String(2);
            if (partition.isEmpty() || number != row.getInt(4) || !topic.equals(ofRow)) {
                topic = ofRow.copy();
                number = row.getInt(4);
                partition = topic + "-" + number;
            }
            long offset = row.getLong(5);
            contents.offsets.merge(partition, offset + 1, Long::sum);
            WireMessage message = MessageColumns.toMessage(
                    bytes(row, 0),
                    bytes(row, 1),
                    row.isNullAt(2) ? null : topic.getBytes(),
                    row.isNullAt(3) ? null : row.getArray(3));
            sieve.sift(
                    message,
                    (DecodeException fault, @Nullable ChangeEvent event) ->
                            badMessages.handle(fault, message, event, List.of()),
                    (event, index) -> add(offset, index, event));
            if (openBytes > MAX_OPEN_BYTES) {
                closeAll();
            }
        }

        private static byte @Nullable [] bytes(InternalRow row, int column) {
            return row.isNullAt(column) ? null : row.getBinary(column);
        }

        private void add(long offset, int index, ChangeEvent event) {
            if (event instanceof RowChange change) {
                add(offset, index, change.table(), input.withoutExtras(change));
            } else if (FoldInput.isStatement(event)) {
                if (event instanceof SchemaChange ddl) {
                    contents.foreignKeys.addAll(TableGroups.linksOf(ForeignKey.of(ddl)));
                }
                List<TableId> tables = TableGroups.concernedBy(event);
                if (!tables.isEmpty()) {
                    contents.links.add(tables.stream().map(TableGroups::keyOf).toList());
                    add(offset, index, tables.get(0), event);
                }
            }
        }

        private void add(long offset, int index, TableId table, ChangeEvent event) {
            Place place = new Place(partition, table);
            StoredBatch block = open.computeIfAbsent(place, unused -> new StoredBatch());
            int before = block.size();
            block.add(offset, index, event);
            openBytes += block.size() - before;
            if (block.size() >= BLOCK_BYTES) {
                close(place, block);
                open.remove(place);
            }
        }

        private void closeAll() {
            open.forEach(this::close);
            open.clear();
        }

        private void close(Place place, StoredBatch block) {
            String key = TableGroups.keyOf(place.table);
            openBytes -= block.size();
            contents.sizes.merge(key, (long) block.size(), Long::sum);
            ready.add(new Tuple3<>(key, place.partition, block.toBytes()));
        }
    }
}
