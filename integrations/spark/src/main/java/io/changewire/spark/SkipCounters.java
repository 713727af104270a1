package io.changewire.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.metrics.source.LongAccumulatorSource$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/**
 * What an application's queries have skipped or routed. The counts are accumulators, shown with each stage and in the
 * driver's metrics. A task that runs again, as for each action on a Dataset that is not cached, counts again.
 */
public final class SkipCounters implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private static final String MESSAGES = "changewire.skippedMessages";
    private static final String ROWS = "changewire.skippedRows";
    private static final Map<SparkContext, SkipCounters> BY_CONTEXT = new WeakHashMap<>();

    private final LongAccumulator messages;
    private final LongAccumulator rows;

    private SkipCounters(SparkContext context) {
        messages = context.longAccumulator(MESSAGES);
        rows = context.longAccumulator(ROWS);
        LongAccumulatorSource$.MODULE$.register(
                context, new scala.collection.immutable.Map.Map2<>(MESSAGES, messages, ROWS, rows));
    }

    /** The counters of the session's application. Call it on the driver. */
    public static synchronized SkipCounters of(SparkSession session) {
        return BY_CONTEXT.computeIfAbsent(session.sparkContext(), SkipCounters::new);
    }

    /** The messages that could not be decoded. */
    public long messages() {
        return messages.sum();
    }

    /** The rows that would not convert, in messages that were otherwise delivered. */
    public long rows() {
        return rows.sum();
    }

    void countMessage() {
        messages.add(1);
    }

    void countRow() {
        rows.add(1);
    }
}
