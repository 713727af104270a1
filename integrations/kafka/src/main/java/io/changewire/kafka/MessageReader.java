package io.changewire.kafka;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A decoder under a policy for bad messages. Only a {@link DecodeException} of the decoder or its rows is ever skipped. */
final class MessageReader {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeDeserializer.class);

    private final ChangeDecoder decoder;
    private final boolean skips;
    private final boolean checksValues;
    private final BadMessageHandler handler;

    MessageReader(Settings settings, Map<String, ?> properties) {
        decoder = settings.newDecoder();
        skips = settings.skips();
        checksValues = settings.checksValues();
        handler = settings.newHandler(properties).orElse(MessageReader::log);
    }

    /** {@code headers} are the record's own, of which the message holds only those that a decoder can use. */
    List<ChangeEvent> read(WireMessage message, @Nullable Headers headers) {
        if (skips) {
            return readOrSkip(message, headers);
        }
        List<ChangeEvent> events = decoder.decode(message);
        for (int i = 0; i < events.size(); i++) {
            check(events.get(i));
        }
        return events;
    }

    private List<ChangeEvent> readOrSkip(WireMessage message, @Nullable Headers headers) {
        // Registered with a topic's first message, so that monitoring sees a zero before the first skip.
        SkipCounts counts = SkipCounts.of(message.topic());
        List<ChangeEvent> events;
        try {
            events = decoder.decode(message);
        } catch (DecodeException e) {
            counts.count(skip(message, headers, List.of(e), 0));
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
            counts.count(skip(message, headers, errors, errors.size()));
        }
        return good;
    }

    private BadMessage skip(WireMessage message, @Nullable Headers headers, List<DecodeException> errors, int rows) {
        // The value can be a slice of the consumer's buffer, and a handler may keep it.
        WireMessage copy =
                KafkaMessages.toMessage(message.topic(), headers, message.key(), WireMessage.of(message.toByteArray()));
        BadMessage bad = new BadMessage(copy, headers == null ? List.of() : List.of(headers.toArray()), errors, rows);
        handler.handle(bad);
        return bad;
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

    void close() {
        if (handler instanceof OwnedHandler owned) {
            owned.close();
        }
    }
}
