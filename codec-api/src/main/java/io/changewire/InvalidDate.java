package io.changewire;

import static java.util.Objects.requireNonNull;

/**
 * A date that MySQL stores and no calendar has, such as {@code 0000-00-00} or {@code 2021-02-30 12:00:00}. {@link
 * RowImage#get(int)} returns one in its place, unless the option {@code invalid-dates=null} is set.
 *
 * @param text the value as MySQL prints it
 */
public record InvalidDate(String text) {
    public InvalidDate {
        requireNonNull(text, "text");
    }

    @Override
    public String toString() {
        return text;
    }
}
