package io.changewire;

import java.util.List;

/**
 * Turns events into messages of one format. What {@link Codecs#encoder(String, Map)} returns is safe to share
 * between threads; a provider's own instances need not be.
 */
public interface ChangeEncoder {
    /**
     * Whether the format has a place for events of this kind. Leave an event out only if it {@link
     * ChangeEvent#changesNothing() changes nothing}: without a truncate, a reader keeps rows that are gone.
     */
    boolean supports(ChangeEvent.Kind kind);

    /**
     * Encodes all of the events, in order, or throws. A format may put several events in one message.
     *
     * @throws EncodeException if an event's kind is not supported, or the format cannot hold one of its values
     * @throws DecodeException if a value of a decoded row contradicts its type
     */
    List<WireMessage> encode(List<? extends ChangeEvent> events);

    /** As {@link #encode(List)}, for one event. */
    default List<WireMessage> encode(ChangeEvent event) {
        return encode(List.of(event));
    }
}
