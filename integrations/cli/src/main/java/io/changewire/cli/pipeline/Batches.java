package io.changewire.cli.pipeline;

import io.changewire.cli.input.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Converts messages a batch at a time, and delivers the outcomes in input order on the caller's thread. That thread
 * converts too when it would otherwise wait for the workers. What it holds is bounded, and an input smaller than a batch starts no thread.
 */
final class Batches implements AutoCloseable {
    private static final int MAX_MESSAGES = 2048;
    private static final int INPUT_BYTES = 1 << 18;

    private final Function<Message, Outcome> convert;
    private final BiConsumer<Message, Outcome> deliver;
    private final int threads;
    private final ExecutorService workers;
    private final Deque<Batch> underWay = new ArrayDeque<>();
    private long bytesUnderWay;
    private List<Message> waiting = new ArrayList<>();
    private long bytesWaiting;

    /** With one thread, each message is delivered before {@link #add} returns. */
    Batches(int threads, Function<Message, Outcome> convert, BiConsumer<Message, Outcome> deliver) {
        this.convert = convert;
        this.deliver = deliver;
        this.threads = threads;
        workers = Executors.newFixedThreadPool(Math.max(threads - 1, 1), work -> {
            Thread thread = new Thread(work, "changewire-worker");
            thread.setDaemon(true);
            return thread;
        });
    }

    void add(Message message) {
        if (threads == 1) {
            deliver.accept(message, convert.apply(message));
            return;
        }
        waiting.add(message);
        bytesWaiting += message.wire().length();
        if (bytesWaiting >= INPUT_BYTES
                || waiting.size() == MAX_MESSAGES
                || message.origin().hasBlocks()) {
            long bytes = bytesWaiting;
            List<Message> messages = takeWaiting();
            Batch batch = new Batch(messages, bytes);
            underWay.add(batch);
            workers.execute(batch);
            bytesUnderWay += bytes;
            while (underWay.size() > 2 * threads || bytesUnderWay > 16L * threads * INPUT_BYTES) {
                deliverOldest();
            }
        }
    }

    private List<Message> takeWaiting() {
        List<Message> messages = waiting;
        waiting = new ArrayList<>();
        bytesWaiting = 0;
        return messages;
    }

    private List<Outcome> convert(List<Message> messages) {
        List<Outcome> outcomes = new ArrayList<>(messages.size());
        for (Message message : messages) {
            outcomes.add(convert.apply(message));
        }
        return outcomes;
    }

    /** Delivers everything that was added. */
    void drain() {
        while (!underWay.isEmpty()) {
            deliverOldest();
        }
        List<Message> messages = takeWaiting();
        deliver(messages, convert(messages));
    }

    private void deliverOldest() {
        Batch batch = underWay.remove();
        bytesUnderWay -= batch.bytes;
        batch.run();
        for (Iterator<Batch> later = underWay.descendingIterator(); !batch.outcomes.isDone() && later.hasNext(); ) {
            later.next().run();
        }
        deliver(batch.messages, batch.outcomes.join());
    }

    /** If a delivery throws, no later message is ever delivered. */
    private void deliver(List<Message> messages, List<Outcome> outcomes) {
        try {
            for (int i = 0; i < messages.size(); i++) {
                deliver.accept(messages.get(i), outcomes.get(i));
            }
        } catch (RuntimeException e) {
            underWay.clear();
            waiting.clear();
            throw e;
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    /** Whichever thread runs it first converts it. */
    private final class Batch implements Runnable {
        final List<Message> messages;
        final long bytes;
        final CompletableFuture<List<Outcome>> outcomes = new CompletableFuture<>();
        private final AtomicBoolean isTaken = new AtomicBoolean();

        Batch(List<Message> messages, long bytes) {
            this.messages = messages;
            this.bytes = bytes;
        }

        @Override
        public void run() {
            if (!isTaken.getAndSet(true)) {
                outcomes.completeAsync(() -> convert(messages), Runnable::run);
            }
        }
    }
}
