package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.internal.stored.StoredBatch;
import io.changewire.internal.table.LogOrder;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ObjIntConsumer;

/**
 * Interleaves the events of several partitions as the database logged them. Each partition keeps its order of arrival,
 * and the log decides only which partition goes next.
 */
final class LogMerge {
    private LogMerge() {}

    /** Gives each event with the number of its partition. It sorts the lists, which Spark may have shuffled. */
    static void merge(Map<Integer, List<StoredBatch.Entry>> partitions, ObjIntConsumer<ChangeEvent> action) {
        Queue<Head> heads = new PriorityQueue<>(LogMerge::compare);
        partitions.forEach((partition, entries) -> {
            sort(entries);
            advance(partition, entries.iterator(), heads);
        });
        while (!heads.isEmpty()) {
            Head head = heads.remove();
            action.accept(head.event, head.partition);
            advance(head.partition, head.rest, heads);
        }
    }

    private static void sort(List<StoredBatch.Entry> entries) {
        Collections.sort(entries);
        for (int at = 1; at < entries.size(); at++) {
            if (entries.get(at - 1).compareTo(entries.get(at)) == 0) {
                throw new IllegalArgumentException("Two messages have the same topic, partition and offset, so their"
                        + " order is unknown. If the batch is from several topics, keep its column topic");
            }
        }
    }

    private static void advance(int partition, Iterator<StoredBatch.Entry> rest, Queue<Head> heads) {
        if (rest.hasNext()) {
            heads.add(new Head(rest.next().event(), partition, rest));
        }
    }

    private static int compare(Head one, Head other) {
        int order = LogOrder.compare(one.event, other.event);
        return order != 0 ? order : Integer.compare(one.partition, other.partition);
    }

    private record Head(ChangeEvent event, int partition, Iterator<StoredBatch.Entry> rest) {}
}
