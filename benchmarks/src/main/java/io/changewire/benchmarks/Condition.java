package io.changewire.benchmarks;

import java.util.Locale;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The circumstances in which both sides are timed, from the property {@code condition}. */
enum Condition {
    /** One thread, warmed up. */
    WARM,
    /** The JVM has first decoded every other format, so the code that they share has seen them all. */
    MIXED,
    /** Two threads, each with all of the messages. They share Changewire's decoder. */
    THREADS,
    /** The first thousand messages in a new JVM, set-up included. */
    COLD;

    static final int COLD_MESSAGES = 1000;

    static Condition chosen() {
        return valueOf(System.getProperty("condition", "warm").toUpperCase(Locale.ROOT));
    }

    ChainedOptionsBuilder configure(ChainedOptionsBuilder options) {
        if (this == COLD) {
            return options.mode(Mode.SingleShotTime)
                    .forks(Integer.getInteger("forks", 5))
                    .warmupIterations(0)
                    .measurementIterations(1);
        }
        return options.mode(Mode.AverageTime)
                .threads(this == THREADS ? 2 : 1)
                .forks(Integer.getInteger("forks", 1))
                .warmupIterations(Integer.getInteger("warmups", this == THREADS ? 6 : 3))
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(400));
    }
}
