package io.changewire.testkit;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowImage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entry points of the AssertJ assertions for events.
 *
 * <pre>{@code
 * assertThatEvents(decoder.decode(bytes)).singleChange().isUpdateOf("shop.orders").hasAfter("total", "9.50");
 * }</pre>
 */
public final class ChangeAssertions {
    private ChangeAssertions() {}

    public static EventsAssert assertThatEvents(List<? extends ChangeEvent> events) {
        return new EventsAssert(events);
    }

    /** Fails at once unless the event is a {@link RowChange}. */
    public static RowChangeAssert assertThatChange(@Nullable ChangeEvent event) {
        if (event instanceof RowChange change) {
            return new RowChangeAssert(change);
        }
        throw new AssertionError("Expected a row change but got " + event);
    }

    public static RowImageAssert assertThatRow(@Nullable RowImage row) {
        return new RowImageAssert(row);
    }
}
