package io.changewire.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import java.util.List;
import org.assertj.core.api.AbstractObjectAssert;

/** Assertions on the events of a message or a stream. Start with {@link ChangeAssertions#assertThatEvents}. */
public final class EventsAssert extends AbstractObjectAssert<EventsAssert, List<? extends ChangeEvent>> {
    EventsAssert(List<? extends ChangeEvent> events) {
        super(events, EventsAssert.class);
    }

    /** The events are of exactly these kinds, in this order. */
    public EventsAssert hasKinds(ChangeEvent.Kind... kinds) {
        isNotNull();
        assertThat(actual.stream().map(ChangeEvent::kind))
                .as("%s the kinds of %s", descriptionText(), actual)
                .containsExactly(kinds);
        return this;
    }

    /** The row changes have exactly these operations, in this order. Other events do not count. */
    public EventsAssert hasOperations(Operation... operations) {
        assertThat(changes().stream().map(RowChange::operation))
                .as("%s the operations of %s", descriptionText(), actual)
                .containsExactly(operations);
        return this;
    }

    /** Goes on to the only row change. Other events do not count. */
    public RowChangeAssert singleChange() {
        if (changes().size() != 1) {
            throw failure(
                    "Expected one row change but found %s in %s", changes().size(), actual);
        }
        return change(0);
    }

    /** Goes on to a row change, counted from 0. Other events do not count. */
    public RowChangeAssert change(int index) {
        if (index >= changes().size()) {
            throw failure(
                    "Expected row change %s but found only %s in %s",
                    index, changes().size(), actual);
        }
        return new RowChangeAssert(changes().get(index)).as(descriptionText());
    }

    private List<RowChange> changes() {
        isNotNull();
        return Outcome.changesIn(actual);
    }

    @Override
    public String toString() {
        return "EventsAssert" + actual;
    }
}
