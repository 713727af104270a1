package io.changewire.cli.pipeline;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.EncodeException;
import io.changewire.UnavailableException;
import io.changewire.cli.input.Message;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages from a source through a decoder to an output. Each message goes out whole or not at all, and a
 * failure comes after every message before it. A failure to write is an {@link UncheckedIOException}.
 */
public final class Pipeline {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    private final ChangeDecoder decoder;
    private final Output output;
    private final BadMessages badMessages;
    private final Unlogged unlogged;
    private final long limit;
    private final Map<ChangeEvent.Kind, Long> leftOut = new EnumMap<>(ChangeEvent.Kind.class);
    private long written;
    private boolean foundMessage;
    private boolean foundTable;

    /** {@code limit} is the most events to write. */
    public Pipeline(
            ChangeDecoder decoder, Output output, @Nullable DeadLetters deadLetters, long limit, Console console) {
        unlogged = new Unlogged(console);
        this.decoder = decoder;
        this.output = output;
        badMessages = new BadMessages(output, deadLetters);
        this.limit = limit;
    }

    /** Reads the source to its end, and counts by kind the events that the output had no place for. */
    public Map<ChangeEvent.Kind, Long> run(MessageSource source, int threads) {
        // Under a limit nothing is read ahead, and so the count of what is written is known to the one thread.
        try (Batches batches = new Batches(limit == NO_LIMIT ? threads : 1, this::convert, this::deliver)) {
            try {
                if (limit > 0) {
                    source.readInto(receiver(batches));
                }
            } catch (Failure e) {
                drain(batches);
                throw e;
            }
            drain(batches);
        }
        return leftOut;
    }

    /** Whether the whole input was read, and had messages, but no event that concerns a table. */
    public boolean foundNoTable() {
        return foundMessage && !foundTable && written < limit;
    }

    private MessageSource.Receiver receiver(Batches batches) {
        return new MessageSource.Receiver() {
            @Override
            public boolean accept(Message message) {
                batches.add(message);
                return written < limit;
            }

            @Override
            public void flush() {
                drain(batches);
                try {
                    output.flush();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    private void drain(Batches batches) {
        batches.drain();
        badMessages.settle();
    }

    private Outcome convert(Message message) {
        return Outcome.of(message, decoder, output, limit == NO_LIMIT ? NO_LIMIT : limit - written);
    }

    private void deliver(Message message, Outcome outcome) {
        if (!(outcome instanceof Outcome.Ready ready)) {
            badMessages.failed(message, (Outcome.Failed) outcome);
            return;
        }
        badMessages.decoded(message);
        try {
            ready.prepared().write();
        } catch (DecodeException | EncodeException | UnavailableException e) {
            badMessages.failed(message, new Outcome.Failed(e, false));
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unlogged.tell(ready.unlogged());
        written += ready.events();
        foundMessage = true;
        foundTable |= ready.hasTable();
        for (ChangeEvent.Kind kind : ready.leftOut()) {
            leftOut.merge(kind, 1L, Long::sum);
        }
    }
}
