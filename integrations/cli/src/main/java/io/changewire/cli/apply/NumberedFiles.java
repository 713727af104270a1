package io.changewire.cli.apply;

import io.changewire.cli.input.Message;
import io.changewire.cli.input.MessageSource;
import org.jspecify.annotations.Nullable;

/** Gives the messages of each file their numbers as offsets. The bad ones count too, as they may be good in the next run. */
public final class NumberedFiles implements MessageSource {
    private final MessageSource files;
    private Message.@Nullable Origin current;
    private long next;

    public NumberedFiles(MessageSource files) {
        this.files = files;
    }

    @Override
    public void readInto(Receiver receiver) {
        files.readInto(new Receiver() {
            @Override
            @SuppressWarnings("ReferenceEquality") // A file that is named twice has two equal origins.
            public boolean accept(Message message) {
                next = message.origin() == current ? next : 0;
                current = message.origin();
                return receiver.accept(
                        new Message(current, message.location(), message.wire(), message.verbatim(), -1, next++));
            }

            @Override
            public void flush() {
                receiver.flush();
            }
        });
    }
}
