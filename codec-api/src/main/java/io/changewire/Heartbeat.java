package io.changewire;

import static java.util.Objects.requireNonNull;

import java.io.Serial;

/**
 * A sign that the log has advanced, with no change in it: a heartbeat, a watermark or a lone GTID.
 *
 * @param source how far the log has come
 */
public record Heartbeat(Source source) implements ChangeEvent {
    public Heartbeat {
        requireNonNull(source, "source");
    }

    public static EventBuilder<Heartbeat> builder() {
        return new EventBuilder<>(Heartbeat::new);
    }

    @Override
    public Kind kind() {
        return Kind.HEARTBEAT;
    }

    @Serial
    private Object writeReplace() {
        return new SerializedEvent(this);
    }
}
