package io.changewire.kafka;

import java.util.Map;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * A handler that was given by its class, and so is ours to make and close. Each consumer closes its deserializer, even
 * one that others still use, so the handler is made again if it is needed after that.
 */
final class OwnedHandler implements BadMessageHandler {
    private final Class<? extends BadMessageHandler> type;
    private final Map<String, ?> properties;
    private @Nullable BadMessageHandler open;

    /** Makes the first instance at once, so that a bad configuration fails early. */
    OwnedHandler(Class<? extends BadMessageHandler> type, Map<String, ?> properties) {
        this.type = type;
        this.properties = properties;
        open = newInstance();
    }

    private BadMessageHandler newInstance() {
        BadMessageHandler handler;
        try {
            handler = type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new KafkaException("Cannot make " + type.getName() + " with a public, empty constructor", e);
        }
        if (handler instanceof Configurable configurable) {
            configurable.configure(properties);
        }
        return handler;
    }

    @Override
    public synchronized void handle(BadMessage bad) {
        if (open == null) {
            open = newInstance();
        }
        open.handle(bad);
    }

    synchronized void close() {
        BadMessageHandler closing = open;
        open = null;
        if (closing instanceof AutoCloseable closeable) {
            try {
                closeable.close();
            } catch (Exception e) {
                throw new KafkaException("Cannot close " + type.getName(), e);
            }
        }
    }
}
