package io.changewire.arrow;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The rows and events that wait for the consumer. A message's are added whole or not at all. */
final class PendingBatches {
    /** An event that ends the batches before it. */
    private record Barrier(ChangeEvent event, long sequence) {}

    private final Layout layout;
    private final int maxRows;
    private final long maxBytes;
    private final BufferAllocator allocator;
    private final Consumer<TableBatch> batches;
    private final ObjLongConsumer<ChangeEvent> otherEvents;

    private Heap heap = new Heap();
    /** The buffer for the next rows of each {@link Layout#lane}. */
    private Map<Object, TableBuffer> open = new LinkedHashMap<>();
    /** Buffers and barriers, in the order in which they are to be delivered. */
    private final Deque<Object> complete = new ArrayDeque<>();

    // The state of the message that is being added.
    private final Place place = new Place();
    private final List<TableBuffer> touched = new ArrayList<>();
    private @Nullable TableBuffer current;
    private int completeBefore;

    PendingBatches(
            Layout layout,
            int maxRows,
            long maxBytes,
            BufferAllocator allocator,
            Consumer<TableBatch> batches,
            ObjLongConsumer<ChangeEvent> otherEvents) {
        this.layout = layout;
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
        this.allocator = allocator;
        this.batches = batches;
        this.otherEvents = otherEvents;
    }

    void begin(int partition, long offset) {
        place.partition = partition;
        place.offset = offset;
        completeBefore = complete.size();
    }

    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    void add(RowChange change, long sequence) {
        TableBuffer buffer =
                current != null && current.schema == change.schema() ? current : bufferFor(change.schema());
        current = buffer;
        if (buffer.size() == buffer.committed) {
            touched.add(buffer);
        }
        place.sequence = sequence;
        buffer.append(change, place);
    }

    private TableBuffer bufferFor(RowSchema schema) {
        TableBuffer buffer = open.get(layout.lane(schema));
        if (buffer != null && buffer.schema.equals(schema)) {
            // A decoder that has forgotten a table makes an equal schema, which is slower to compare.
            buffer.schema = schema;
            return buffer;
        }
        TableBuffer fresh = new TableBuffer(schema, layout, heap);
        if (buffer != null) {
            complete.add(buffer);
        }
        open.put(fresh.lane, fresh);
        return fresh;
    }

    void addBarrier(ChangeEvent event, long sequence) {
        completeAll();
        complete.add(new Barrier(event, sequence));
    }

    private void completeAll() {
        complete.addAll(open.values());
        open = new LinkedHashMap<>();
        current = null;
    }

    void commit() {
        for (int i = 0; i < touched.size(); i++) {
            TableBuffer buffer = touched.get(i);
            buffer.committed = buffer.size();
            if (buffer.committed >= maxRows && open.get(buffer.lane) == buffer) {
                complete.add(buffer);
            }
        }
        touched.clear();
    }

    void rollBack() {
        touched.forEach(buffer -> buffer.truncate(buffer.committed));
        touched.clear();
        // The earliest of a table's buffers is put back last. The later ones are empty now.
        while (complete.size() > completeBefore) {
            if (complete.removeLast() instanceof TableBuffer buffer) {
                open.put(buffer.lane, buffer);
            }
        }
        current = null;
    }

    void deliverComplete() {
        // An open buffer keeps its arrays for its next batch, so only dropping them all is sure to make room.
        if (heap.taken() > maxBytes) {
            completeAll();
            heap = new Heap();
        }
        while (!complete.isEmpty()) {
            deliverNext();
        }
    }

    void deliverAll() {
        open.values().stream().filter(buffer -> buffer.size() > 0).forEach(complete::add);
        deliverComplete();
    }

    /** If the allocator is out of memory the rows stay, to be tried again. Once the consumer has had them they go. */
    private void deliverNext() {
        if (!(complete.peek() instanceof TableBuffer buffer)) {
            Barrier barrier = (Barrier) complete.remove();
            otherEvents.accept(barrier.event, barrier.sequence);
            return;
        }
        try (VectorSchemaRoot vectors = buffer.size() == 0 ? null : buffer.toVectors(allocator)) {
            complete.remove();
            buffer.truncate(0);
            if (open.get(buffer.lane) != buffer) {
                buffer.heap.release();
            }
            if (vectors != null) {
                batches.accept(new TableBatch(buffer.schema, buffer.prefix, vectors));
            }
        }
    }
}
