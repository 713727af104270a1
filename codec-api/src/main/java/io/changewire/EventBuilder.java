package io.changewire;

import java.util.function.Function;

/**
 * Finishes an event whose only optional part is its source. Each event class but {@link RowChange} hands one out.
 *
 * @param <E> the class of the event
 */
public final class EventBuilder<E extends ChangeEvent> {
    private final Function<Source, E> factory;
    private Source source = Source.UNKNOWN;

    EventBuilder(Function<Source, E> factory) {
        this.factory = factory;
    }

    public EventBuilder<E> source(Source source) {
        this.source = source;
        return this;
    }

    public E build() {
        return factory.apply(source);
    }

    @Override
    public String toString() {
        return "EventBuilder[" + build() + "]";
    }
}
