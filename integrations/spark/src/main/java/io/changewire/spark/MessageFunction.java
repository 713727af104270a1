package io.changewire.spark;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.spark.CallOptions.OnError;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One call of a SQL function: it turns a message into an array of rows, under the policy for bad messages. It is public
 * only because Spark's generated code calls it.
 */
public abstract sealed class MessageFunction implements Serializable permits FromCdc, CdcEvents {
    @Serial
    private static final long serialVersionUID = 1;

    /** The last column of a routed row. */
    static final StructType ERROR = new StructType()
            .add("reason", DataTypes.StringType)
            .add("message", DataTypes.BinaryType)
            .add("row", DataTypes.IntegerType);

    private static final UTF8String ERROR_WORD = UTF8String.fromString("error");

    final CallOptions options;
    final OnError onError;
    private final StructType rowType;
    private final UUID id = UUID.randomUUID();
    private final @Nullable SkipCounters counters;
    private transient @Nullable ChangeDecoder decoder;
    private transient @Nullable EventConverter converter;
    private transient @Nullable WireMessage lastMessage;
    private transient @Nullable ArrayData lastRows;

    MessageFunction(CallOptions options, StructType rowType) {
        this.options = options;
        this.rowType = rowType;
        onError = options.onError();
        counters = onError == OnError.FAIL ? null : SkipCounters.of(SparkSession.active());
    }

    /** The type of the rows. Under {@link OnError#ROUTE} its first column is text and its last is {@link #ERROR}. */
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
        WireMessage message = SparkMessages.of(value, key, topic, headers);
        if (lastMessage != null && SparkMessages.areEqual(message, lastMessage)) {
            return requireNonNull(lastRows);
        }
        List<InternalRow> rows = new ArrayList<>();
        boolean clean = convert(message, rows);
        ArrayData array = new GenericArrayData(rows.toArray());
        // A bad message is not remembered, since an equal one after it must be counted too.
        if (clean && isRepeatedBySpark()) {
            lastMessage = message;
            lastRows = array;
        }
        return array;
    }

    /** Adds the message's rows, and tells whether nothing was skipped. */
    private boolean convert(WireMessage message, List<InternalRow> rows) {
        if (decoder == null || converter == null) {
            decoder = SharedDecoders.get(id, options.decoder());
            converter = newConverter();
        }
        List<ChangeEvent> events;
        try {
            events = decoder.decode(message);
        } catch (DecodeException e) {
            countersOrThrow(e).countMessage();
            route(e, message, null, rows);
            return false;
        }
        boolean clean = true;
        for (ChangeEvent event : events) {
            try {
                InternalRow row = converter.convert(event);
                if (row != null) {
                    rows.add(row);
                }
            } catch (DecodeException e) {
                countersOrThrow(e).countRow();
                route(e, message, event instanceof RowChange change ? change.rowIndex() : 0, rows);
                clean = false;
            }
        }
        return clean;
    }

    private SkipCounters countersOrThrow(DecodeException e) {
        if (counters == null) {
            throw e;
        }
        return counters;
    }

    private void route(DecodeException e, WireMessage message, @Nullable Integer rowIndex, List<InternalRow> rows) {
        if (onError != OnError.ROUTE) {
            return;
        }
        GenericInternalRow row = new GenericInternalRow(rowType.length());
        row.update(0, ERROR_WORD);
        e.table().ifPresent(table -> {
            row.update(rowType.fieldIndex("database"), Texts.orNull(table.database()));
            row.update(rowType.fieldIndex("table"), Texts.orNull(table.name()));
        });
        Object[] error = {UTF8String.fromString(e.getMessage()), message.array(), rowIndex};
        row.update(rowType.length() - 1, new GenericInternalRow(error));
        rows.add(row);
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
        /** The event's row, or null if it has none. A {@link DecodeException} is about this event alone. */
        @Nullable
        InternalRow convert(ChangeEvent event);
    }
}
