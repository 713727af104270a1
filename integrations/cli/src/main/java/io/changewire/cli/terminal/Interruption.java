package io.changewire.cli.terminal;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C into an orderly end, so that a run that follows a topic still finishes its output. */
public final class Interruption {
    private static final long GRACE_SECONDS = 5;

    private final CountDownLatch finished = new CountDownLatch(1);
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();
    private volatile boolean isPatient;
    private @Nullable Thread hook;

    Interruption() {}

    /** On Ctrl-C or SIGTERM, runs each {@code stop} on another thread and gives the command time to finish. */
    public void stopsWith(Runnable stop) {
        stops.add(stop);
        if (hook == null) {
            hook = new Thread(this::stopAndWait);
            Runtime.getRuntime().addShutdownHook(hook);
        }
    }

    /** Lifts the limit on that time, for work that is sure to end and is lost if it is cut short. */
    public void waitForTheEnd() {
        isPatient = true;
    }

    private void stopAndWait() {
        stops.forEach(Runnable::run);
        try {
            if (!finished.await(GRACE_SECONDS, TimeUnit.SECONDS) && isPatient) {
                finished.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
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
