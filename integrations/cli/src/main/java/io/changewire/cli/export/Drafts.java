package io.changewire.cli.export;

import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Takes batches to their files on a thread of its own, in order, and bounds the memory of those that wait. */
final class Drafts implements AutoCloseable {
    private static final long GROUP_BYTES = 16L << 20;
    private static final long MOST_QUEUED_BYTES = 16L << 20;
    private static final int MOST_QUEUED = 256;

    /** Arrow's memory is outside the heap, so a small heap is taken as a wish for a small process. */
    private static final long MOST_MEMORY = Math.min(Runtime.getRuntime().maxMemory() / 8, 256L << 20);

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread writer = new Thread(work, "changewire-writer");
        writer.setDaemon(true);
        return writer;
    });
    private final Deque<Queued> queue = new ArrayDeque<>();
    private long queuedBytes;

    // Only the writing thread uses these.
    private final Set<TableFile> holding = new HashSet<>();
    private long memory;

    private @Nullable CompletionException failure;

    /** Takes a batch and closes it later. It can throw the failure to write an earlier one. */
    void add(TableFile file, ArrowRecordBatch batch) {
        submit(batch.computeBodyLength(), () -> hold(file, batch));
    }

    void finish(TableFile file) {
        submit(0, () -> release(file, file::finish));
    }

    /** Waits until all that was added is done. */
    void await() {
        while (!queue.isEmpty()) {
            awaitOldest();
        }
        checkNoneFailed();
    }

    private void submit(long bytes, Step step) {
        queue.add(new Queued(bytes, CompletableFuture.runAsync(step, thread)));
        queuedBytes += bytes;
        while (queue.size() > MOST_QUEUED || queuedBytes > MOST_QUEUED_BYTES) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        Queued oldest = queue.remove();
        queuedBytes -= oldest.bytes;
        try {
            oldest.done.join();
        } catch (CompletionException e) {
            failure = failure == null ? e : failure;
        }
        checkNoneFailed();
    }

    /** A failure stays, since the drafts lack a batch from then on. */
    private void checkNoneFailed() {
        if (failure == null) {
            return;
        }
        Throwable cause = failure.getCause();
        if (cause instanceof UncheckedIOException unwritten) {
            throw new UncheckedIOException(unwritten.getCause());
        }
        throw cause instanceof OutOfMemoryError
                ? Failure.outOfMemory("writing the files")
                : new IllegalStateException(cause);
    }

    private void hold(TableFile file, ArrowRecordBatch batch) throws IOException {
        long before = file.memory();
        file.add(batch);
        holding.add(file);
        memory += file.memory() - before;
        if (file.waitingBytes() >= GROUP_BYTES) {
            release(file, file::writeGroup);
        } else if (memory > MOST_MEMORY) {
            Comparator<TableFile> largestFirst =
                    Comparator.comparingLong(TableFile::memory).reversed();
            for (TableFile largest : holding.stream().sorted(largestFirst).toList()) {
                if (memory > MOST_MEMORY / 2) {
                    release(largest, largest::spill);
                }
            }
        }
    }

    private void release(TableFile file, Step freeing) throws IOException {
        memory -= file.memory();
        freeing.perform();
        holding.remove(file);
    }

    /** Waits for the thread, whatever becomes of its work, and frees the batches that no file took. */
    @Override
    public void close() {
        CompletableFuture.runAsync(() -> holding.forEach(TableFile::close), thread)
                .join();
        thread.shutdown();
    }

    private record Queued(long bytes, CompletableFuture<?> done) {}

    private interface Step extends Runnable {
        void perform() throws IOException;

        @Override
        default void run() {
            try {
                perform();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
