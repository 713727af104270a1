package io.changewire.tables;

import io.changewire.BinlogPosition;
import io.changewire.EventSerializer;
import io.changewire.Heartbeat;
import io.changewire.Source;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an event came from. It orders events of different partitions; within one, only their arrival does. */
record Stamp(Source source, int partition) {
    /** The partition of an input that has no others. */
    static final int ONLY_PARTITION = Integer.MIN_VALUE;

    /** Whether this event happened after another that came through another partition. */
    boolean overtook(Stamp other) {
        return partition != other.partition && LogOrder.compare(source, other.source) > 0;
    }

    /** This stamp without what does not order it. A source's extras can be larger than a row. */
    Stamp compact() {
        return new Stamp(source.toBuilder().lazyExtras(Map::of).gtid(null).build(), partition);
    }

    /** Writes a stamp, or that there is none. */
    static void write(@Nullable Stamp stamp, DataOutput out) throws IOException {
        out.writeBoolean(stamp != null);
        if (stamp != null) {
            EventSerializer.write(new Heartbeat(stamp.compact().source), out);
            out.writeInt(stamp.partition);
        }
    }

    static @Nullable Stamp read(DataInput in) throws IOException {
        return in.readBoolean() ? new Stamp(EventSerializer.read(in).source(), in.readInt()) : null;
    }

    /** Text that is the same for each delivery of an event. Several events can share it. */
    static String identity(Source source) {
        return source.position().map(BinlogPosition::toString).orElse("") + " "
                + source.serverId().orElse(0) + " " + LogOrder.millis(source);
    }
}
