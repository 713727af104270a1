package io.changewire.avro.datum;

import io.changewire.avro.datum.Fields.Field;
import io.changewire.internal.cache.CacheBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest {@link TailShape}s of one schema's messages, and when to learn another. */
final class EnvelopeTail {
    private static final int VARIANTS = 8;

    // Learning costs several messages' time. Where tails never repeat, as across many shards, it must stay rare.
    private static final int MESSAGES_PER_LESSON = 128;

    private final List<Field> fields;
    private final @Nullable TailShape[] shapes = new TailShape[VARIANTS];
    private int latest;
    private int oldest;
    private long credit = (long) VARIANTS * MESSAGES_PER_LESSON;

    EnvelopeTail(List<Field> fields, CacheBudget budget) {
        this.fields = fields;
        budget.charge(VARIANTS * 4L * TailShape.MAX_BYTES);
    }

    /** Steps over the tail if it has a known shape, and returns that. */
    @Nullable
    TailShape match(Input in) {
        credit++;
        for (int tried = 0; tried < VARIANTS; tried++) {
            int index = (latest + tried) % VARIANTS;
            TailShape shape = shapes[index];
            if (shape != null && shape.match(in)) {
                latest = index;
                return shape;
            }
        }
        return null;
    }

    /** Offers a tail that matched no shape, and has now been read from {@code start}. */
    void offer(Input in, int start) {
        if (credit >= MESSAGES_PER_LESSON) {
            credit = Math.min(credit, (long) VARIANTS * MESSAGES_PER_LESSON) - MESSAGES_PER_LESSON;
            shapes[oldest] = TailShape.learn(fields, in, start);
            latest = oldest;
            oldest = (oldest + 1) % VARIANTS;
        }
    }
}
