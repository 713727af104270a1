package io.changewire.tables;

import io.changewire.EventSerializer;
import io.changewire.Heartbeat;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event's source, and the partition that delivered it. Within one partition, the order of arrival counts. */
record Delivery(Source source, int partition) {
    /** The partition of an input that has no others. */
    static final int ONLY_PARTITION = Integer.MIN_VALUE;

    /** Whether this event happened after another that came through another partition. */
    boolean overtook(Delivery other) {
        return partition != other.partition && LogOrder.compare(source, other.source) > 0;
    }

    /** As {@link #overtook}, where the other event is then dropped. So it throws if the order is in doubt. */
    boolean outdates(Delivery other, TableId table) {
        boolean overtook = overtook(other);
        if (overtook && LogOrder.mayBeReset(source, other.source)) {
            throw new FoldException(table, LogOrder.RESET_PROBLEM, LogOrder.RESET_CURE);
        }
        return overtook;
    }

    /** Whether one of these, which are by partition, overtook this event. */
    boolean isOvertakenByAny(Map<Integer, Delivery> others) {
        if (!others.isEmpty()) {
            for (Delivery other : others.values()) {
                if (other.overtook(this)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** As {@link #overtook}, but positions also count within a partition, unless the times show a log that was reset. */
    boolean isLaterThan(Delivery other) {
        if (partition != other.partition) {
            return overtook(other);
        }
        return source.position().isPresent()
                && other.source.position().isPresent()
                && source.serverId().equals(other.source.serverId())
                && LogOrder.compare(source, other.source) > 0
                && LogOrder.millis(source) >= LogOrder.millis(other.source);
    }

    boolean sharesPositionWith(Delivery other) {
        return source.position().isPresent()
                && source.position().equals(other.source.position())
                && source.serverId().equals(other.source.serverId());
    }

    /** The later of two deliveries, or the other one if nothing orders them. */
    Delivery later(Delivery other) {
        return LogOrder.compare(source, other.source) > 0 ? this : other;
    }

    /** Puts this in a map by partition, unless that has a later one. */
    void keepIfLatest(Map<Integer, Delivery> latest) {
        latest.merge(partition, this, Delivery::later);
    }

    /** This delivery without what does not order it. A source's extras can be larger than a row. */
    Delivery compact() {
        return new Delivery(source.toBuilder().lazyExtras(Map::of).gtid(null).build(), partition);
    }

    /** Writes a delivery, or that there is none. */
    static void write(@Nullable Delivery delivery, DataOutput out) throws IOException {
        out.writeBoolean(delivery != null);
        if (delivery != null) {
            EventSerializer.write(new Heartbeat(delivery.compact().source), out);
            out.writeInt(delivery.partition);
        }
    }

    static @Nullable Delivery read(DataInput in) throws IOException {
        return in.readBoolean() ? new Delivery(EventSerializer.read(in).source(), in.readInt()) : null;
    }

    static void writeAll(Map<Integer, Delivery> byPartition, DataOutput out) throws IOException {
        for (Delivery delivery : byPartition.values()) {
            write(delivery, out);
        }
        write(null, out);
    }

    static void readAll(DataInput in, Map<Integer, Delivery> byPartition) throws IOException {
        for (Delivery delivery = read(in); delivery != null; delivery = read(in)) {
            delivery.keepIfLatest(byPartition);
        }
    }
}
