package io.changewire.benchmarks;

import org.jspecify.annotations.Nullable;

/** Takes every value that a contender reads: into JMH's blackhole when timing, or into a list when checking. */
interface Sink {
    void accept(@Nullable Object value);
}
