package io.changewire.cli.input;

import io.changewire.Framing;
import io.changewire.WireMessage;

/**
 * A message that owns its bytes, and where it was found.
 *
 * @param location such as {@code line 7}
 * @param wire what a decoder gets
 * @param verbatim the bytes as they stand in the input
 * @param partition Kafka's partition, or -1 in a file
 * @param offset Kafka's offset, or -1 in a file
 */
public record Message(
        Origin origin, String location, WireMessage wire, WireMessage verbatim, int partition, long offset) {
    /** A message of a file. */
    public Message(Origin origin, String location, WireMessage wire, WireMessage verbatim) {
        this(origin, location, wire, verbatim, -1, -1);
    }

    /** Such as {@code orders.jsonl, line 7}. */
    public String where() {
        return origin.name() + ", " + location;
    }

    /**
     * A file or a topic.
     *
     * @param framing how a file holds such messages
     * @param layout the framing's name, for a person
     */
    public record Origin(String name, Framing framing, String layout) {
        /** Whether a message may be a container's block, whose size says little: it can inflate a thousand times. */
        public boolean hasBlocks() {
            return !framing.isText() && !framing.equals(Framing.frames());
        }
    }
}
