package io.changewire.cli.output;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of the values seen. */
final class Range<T extends Comparable<T>> {
    private @Nullable T least;
    private @Nullable T greatest;

    void add(T value) {
        if (greatest == null || value.compareTo(greatest) > 0) {
            greatest = value;
        }
        if (least == null || value.compareTo(least) < 0) {
            least = value;
        }
    }

    Optional<String> describe() {
        return Optional.ofNullable(least).map(first -> first + (first.equals(greatest) ? "" : " to " + greatest));
    }
}
