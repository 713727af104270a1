package io.changewire.cli.pipeline;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.TableId;
import io.changewire.cli.input.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of one message. A failure is kept until its turn, so that the messages before it go out first. */
sealed interface Outcome {
    /** Decodes a message and prepares at most {@code limit} of its events. Safe on any thread. */
    static Outcome of(Message message, ChangeDecoder decoder, Output output, long limit) {
        List<ChangeEvent> events = null;
        try {
            events = decoder.decode(message.wire());
            List<ChangeEvent> accepted = new ArrayList<>(events.size());
            List<ChangeEvent.Kind> leftOut = new ArrayList<>();
            boolean hasTable = false;
            for (int i = 0; i < events.size() && accepted.size() < limit; i++) {
                ChangeEvent event = events.get(i);
                hasTable |= !event.table().name().isEmpty();
                if (output.accepts(event)) {
                    accepted.add(event);
                } else {
                    leftOut.add(event.kind());
                }
            }
            return new Ready(
                    output.prepare(message, accepted), accepted.size(), hasTable, leftOut, Unlogged.firstIn(accepted));
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            return new Failed(e, events == null && e instanceof IllegalArgumentException);
        }
    }

    record Ready(
            EventWriter.Prepared prepared,
            int events,
            boolean hasTable,
            List<ChangeEvent.Kind> leftOut,
            @Nullable TableId unlogged)
            implements Outcome {}

    /** Under {@code auto} a format can lack options, since they are checked only when its first message comes. */
    record Failed(Throwable cause, boolean lacksOptions) implements Outcome {}
}
