package io.changewire.cli.export;

import io.changewire.cli.terminal.Failure;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Threads that work on files. The first failure stays, and the work that has not begun by then is dropped. */
final class Writers implements AutoCloseable {
    private static final int MOST_QUEUED = 256;
    private static final long MOST_QUEUED_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 16, 32L << 20);

    private final ExecutorService threads;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private long queuedBytes;
    private volatile boolean isClosed;
    private volatile @Nullable Throwable failure;

    /** One thread does its work in order. */
    Writers(int count) {
        threads = Executors.newFixedThreadPool(count, work -> {
            Thread thread = new Thread(work, "changewire-writer");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Works on the items side by side, and returns when no thread is at work any more. */
    static <T> void forEach(Collection<T> items, int threads, Work<T> work) {
        try (Writers writers = new Writers(threads)) {
            items.forEach(item -> writers.submit(item, 0, work));
            writers.await();
        }
    }

    /** Queues work that holds this much memory, and waits while the queue is full. It can throw an earlier failure. */
    <T> void submit(T item, long bytes, Work<T> work) {
        queue.add(new Queued(bytes, CompletableFuture.runAsync(() -> perform(item, work), threads)));
        queuedBytes += bytes;
        while (queue.size() > MOST_QUEUED || queuedBytes > MOST_QUEUED_BYTES) {
            awaitOldest();
        }
        checkNoneFailed();
    }

    private <T> void perform(T item, Work<T> work) {
        try {
            if (failure == null && !isClosed) {
                work.accept(item);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Waits until all the work is done. */
    void await() {
        awaitAll();
        checkNoneFailed();
    }

    private void awaitAll() {
        while (!queue.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        Queued oldest = queue.remove();
        queuedBytes -= oldest.bytes;
        oldest.done.join();
    }

    private void checkNoneFailed() {
        Throwable cause = failure;
        if (cause instanceof UncheckedIOException unwritten) {
            throw new UncheckedIOException(unwritten.getCause());
        }
        if (cause instanceof OutOfMemoryError) {
            throw Failure.outOfMemory("writing the files");
        }
        if (cause instanceof LinkageError error) {
            throw Failure.missingCode(error);
        }
        if (cause != null) {
            throw new IllegalStateException(cause);
        }
    }

    @Override
    public void close() {
        isClosed = true;
        awaitAll();
        threads.shutdown();
    }

    private record Queued(long bytes, CompletableFuture<?> done) {}
}
