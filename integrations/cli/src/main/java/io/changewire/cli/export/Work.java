package io.changewire.cli.export;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Work on a file, for where only an unchecked exception can pass. */
interface Work<T> extends Consumer<T> {
    void perform(T item) throws IOException;

    @Override
    default void accept(T item) {
        try {
            perform(item);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
