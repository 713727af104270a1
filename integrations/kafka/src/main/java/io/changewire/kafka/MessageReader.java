package io.changewire.kafka;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A decoder under a policy for bad messages. Only a {@link DecodeException} of the decoder or its rows is ever skipped. */
final class MessageReader {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeDeserializer.class);

    private final Settings settings;
    private final ChangeDecoder decoder;
    private final boolean skips;
    private final boolean checksValues;
    private final @Nullable BadMessageHandler ownHandler;
    private final BadMessageHandler handler;
    private boolean closed;

    MessageReader(Settings settings, Map<String, ?> properties) {
        this.settings = settings;
        decoder = settings.newDecoder();
        skips = settings.skips();
        checksValues = settings.checksValues();
        ownHandler = settings.newHandler();
        if (ownHandler instanceof Configurable configurable) {
            configurable.configure(properties);
        }
        BadMessageHandler chosen = ownHandler != null ? ownHandler : settings.givenHandler();
        handler = chosen != null ? chosen : MessageReader::log;
    }

    List<ChangeEvent> read(WireMessage message) {
        if (skips) {
            // Registered with a topic's first message, so that monitoring sees a zero before the first skip.
            return readOrSkip(message, SkipCounts.of(message.topic()));
        }
        List<ChangeEvent> events = decoder.decode(message);
        events.forEach(this::check);
        return events;
    }

    private List<ChangeEvent> readOrSkip(WireMessage message, SkipCounts counts) {
        List<ChangeEvent> events;
        try {
            events = decoder.decode(message);
        } catch (DecodeException e) {
            skip(new BadMessage(message, List.of(e), 0), counts);
            return List.of();
        }
        List<ChangeEvent> good = new ArrayList<>(events.size());
        List<DecodeException> errors = new ArrayList<>();
        for (ChangeEvent event : events) {
            try {
                check(event);
                good.add(event);
            } catch (DecodeException e) {
                errors.add(e);
            }
        }
        if (!errors.isEmpty()) {
            skip(new BadMessage(message, errors, errors.size()), counts);
        }
        return good;
    }

    private void skip(BadMessage bad, SkipCounts counts) {
        handler.handle(bad);
        counts.count(bad);
    }

    /** Values are built when read, so without this a bad one would surface after part of its message was acted on. */
    private void check(ChangeEvent event) {
        if (checksValues && event instanceof RowChange change) {
            change.checkValues();
        }
    }

    private static void log(BadMessage bad) {
        String what = bad.skippedRows() == 0 ? "a message" : bad.skippedRows() + " of a message's rows";
        LOG.warn("Skipped {} on the topic {}: {}", what, bad.message().topic(), bad.reason());
    }

    /** Whether this reader is open, and is what the settings would make. */
    boolean serves(Settings wanted) {
        return !closed && settings.isSameAs(wanted);
    }

    void close() {
        if (!closed && ownHandler instanceof AutoCloseable closeable) {
            Utils.closeQuietly(closeable, "the handler of bad messages");
        }
        closed = true;
    }
}
