package io.changewire.flink.task;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Option;
import io.changewire.WireMessage;
import java.util.List;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The option {@code on-error}: fails the job at a bad message or row, or else counts and logs it. */
public final class Skips {
    public static final Option<OnError> ON_ERROR = Option.choice(
                    "on-error", OnError.class, "Whether a bad message or row fails the job or is skipped.")
            .withDefault("fail");

    private static final Logger LOG = LoggerFactory.getLogger(Skips.class);
    private static final int ALWAYS_LOGGED = 16;

    private final boolean skips;
    private final Counter messages;
    private final Counter rows;

    public Skips(OnError onError, Task task) {
        skips = onError == OnError.SKIP;
        messages = skips ? task.counter("skippedMessages") : new SimpleCounter();
        rows = skips ? task.counter("skippedRows") : new SimpleCounter();
    }

    /** The message's events, or none if it is skipped. */
    public List<ChangeEvent> decode(ChangeDecoder decoder, WireMessage message) {
        try {
            return decoder.decode(message);
        } catch (DecodeException e) {
            skipMessage(e);
            return List.of();
        }
    }

    public void skipMessage(RuntimeException fault) {
        skip(fault, messages, "message");
    }

    public void skipRow(RuntimeException fault) {
        skip(fault, rows, "row");
    }

    private void skip(RuntimeException fault, Counter counter, String what) {
        if (!skips) {
            throw fault;
        }
        counter.inc();
        long count = counter.getCount();
        // A topic of the wrong format must not fill the disk with log lines.
        if (count <= ALWAYS_LOGGED || Long.bitCount(count) == 1) {
            LOG.warn("Skipped a {} ({} so far). {}", what, count, fault.getMessage());
        }
    }

    public enum OnError {
        FAIL,
        SKIP
    }
}
