package io.changewire.spark;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.DecoderSpec;
import io.changewire.WireMessage;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.guard.Sieve;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One call of a SQL function: it turns a message into an array of rows, under the policy for bad messages. It is public
 * only because Spark's generated code calls it.
 */
public abstract sealed class MessageFunction implements Serializable permits FromCdc, CdcEvents {
    @Serial
    private static final long serialVersionUID = 1;

    // Each task gets its own copy of a call, and would otherwise learn the tables and fetch their schemas again in
    // every micro-batch. Keyed by call rather than by options, since a later query must see a changed schema file.
    private static final BoundedCache<UUID, ChangeDecoder> DECODERS = BoundedCache.byValue(15, (call, decoder) -> 1);

    final CallOptions options;
    final UUID id = UUID.randomUUID();
    private final StructType rowType;
    private final BadMessages badMessages;
    private transient @Nullable Sieve sieve;
    private transient @Nullable EventConverter converter;
    private transient @Nullable LastMessage last;
    private transient boolean skipped;

    MessageFunction(CallOptions options, StructType rowType) {
        this.options = options;
        this.rowType = rowType;
        badMessages = new BadMessages(options.all(), rowType);
    }

    final StructType rowType() {
        return rowType;
    }

    /** Makes the converter of one task. */
    abstract EventConverter newConverter();

    /** Whether Spark's optimizer can copy the call, into a filter for instance, and so repeat it for one message. */
    abstract boolean isRepeatedBySpark();

    /** The rows of a message. It is synchronized because on the driver several queries can share a plan's instance. */
    public final synchronized ArrayData decode(
            byte @Nullable [] value, byte @Nullable [] key, byte @Nullable [] topic, @Nullable ArrayData headers) {
        WireMessage message = MessageColumns.toMessage(value, key, topic, headers);
        if (last != null && last.is(message)) {
            return last.rows();
        }
        List<InternalRow> rows = new ArrayList<>();
        convert(message, rows);
        ArrayData array = new GenericArrayData(rows.toArray());
        // A bad message is not remembered, since an equal one after it must be counted too.
        if (!skipped && isRepeatedBySpark()) {
            // Whatever gave Spark the bytes may use its buffers again.
            last = new LastMessage(message.copy(), array);
        }
        return array;
    }

    /** A sieve on the decoder that all tasks of this call share in this JVM. */
    static Sieve sieve(UUID call, DecoderSpec decoder) {
        return new Sieve(decoder.format(), DECODERS.get(call, unused -> decoder.newDecoder()));
    }

    private void convert(WireMessage message, List<InternalRow> rows) {
        if (sieve == null || converter == null) {
            sieve = sieve(id, options.decoder());
            converter = newConverter();
        }
        EventConverter events = converter;
        skipped = false;
        Sieve.Faults faults = (fault, event) -> {
            skipped = true;
            badMessages.handle(fault, message, event, rows);
        };
        sieve.sift(message, faults, (event, index) -> events.convert(event, index, rows));
    }

    /** Spark compares plans to reuse caches, shuffles and common subexpressions. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MessageFunction that && options.equals(that.options) && rowType.equals(that.rowType);
    }

    @Override
    public int hashCode() {
        return Objects.hash(options, rowType);
    }

    /** Turns events into rows, in one task. */
    interface EventConverter {
        /**
         * Adds the rows of the event at this index of its message. A {@link DecodeException} is about this event alone,
         * and leaves {@code rows} as it was.
         */
        void convert(ChangeEvent event, int index, List<InternalRow> rows);
    }
}
