package io.changewire.cli.terminal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C into an orderly end, so that a run that follows a topic still finishes its output. */
public final class Interruption {
    private static final long GRACE_SECONDS = 5;

    private final CountDownLatch finished = new CountDownLatch(1);
    private @Nullable Thread hook;

    Interruption() {}

    /** On Ctrl-C or SIGTERM, runs {@code stop} on another thread and gives the command time to finish. */
    public void stopsWith(Runnable stop) {
        hook = new Thread(() -> {
            stop.run();
            try {
                finished.await(GRACE_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    void finish() {
        finished.countDown();
        try {
            if (hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException e) {
            // The JVM is already on its way out.
        }
    }
}
