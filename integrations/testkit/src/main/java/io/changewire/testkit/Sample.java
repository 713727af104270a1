package io.changewire.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeDecoder;
import io.changewire.WireMessage;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A valid message, and what a new decoder makes of it. Decoders get only copies, so a bad one cannot spoil it. */
final class Sample {
    private static final int MARGIN = 5;
    // A short value or a plain word could be in any error's own wording.
    private static final Pattern PLAIN = Pattern.compile("(?s).{0,5}|[a-z ]*");

    private final int index;
    private final WireMessage original;
    private final Outcome outcome;
    private final Set<String> telltaleValues = new HashSet<>();

    Sample(int index, WireMessage original, ChangeDecoder decoder) {
        this.index = index;
        this.original = original;
        outcome = Outcome.of(decoder, message());
        if (outcome.isRefusal()) {
            throw new AssertionError(
                    this + " does not decode: " + outcome.lines().get(0),
                    outcome.errors().get(0));
        }
        outcome.cells().stream()
                .map(Outcome.Cell::text)
                .filter(PLAIN.asMatchPredicate().negate())
                .forEach(telltaleValues::add);
    }

    int index() {
        return index;
    }

    Outcome outcome() {
        return outcome;
    }

    /** The row values that an error would hold only by quoting them. */
    Set<String> telltaleValues() {
        return telltaleValues;
    }

    WireMessage message() {
        return withValue(original.toByteArray());
    }

    WireMessage amidOtherBytes() {
        byte[] array = new byte[original.length() + 2 * MARGIN];
        Arrays.fill(array, (byte) '#');
        System.arraycopy(original.array(), original.offset(), array, MARGIN, original.length());
        return withValue(array, MARGIN, original.length());
    }

    WireMessage withValue(byte[] value) {
        return withValue(value, 0, value.length);
    }

    /** Another value under this message's key, topic and headers. */
    WireMessage withValue(byte[] array, int offset, int length) {
        byte[] key = original.key();
        WireMessage message = WireMessage.of(array, offset, length)
                .withKey(key == null ? null : key.clone())
                .withTopic(original.topic());
        for (Map.Entry<String, byte[]> header : original.headers().entrySet()) {
            message = message.withHeader(header.getKey(), header.getValue().clone());
        }
        return message;
    }

    static List<byte[]> arraysOf(WireMessage message) {
        return Stream.of(
                        Stream.of(message.array()),
                        Stream.ofNullable(message.key()),
                        message.headers().values().stream())
                .flatMap(arrays -> arrays)
                .toList();
    }

    void assertSame(String circumstance, Outcome other) {
        assertThat(other.lines()).as("%s, %s", this, circumstance).isEqualTo(outcome.lines());
    }

    @Override
    public String toString() {
        return "sample " + index;
    }
}
