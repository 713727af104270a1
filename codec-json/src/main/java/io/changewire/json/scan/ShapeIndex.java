package io.changewire.json.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.changewire.WireMessage;
import io.changewire.spi.Bytes;
import io.changewire.spi.HashIndex;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the shapes that a message might have, by the table name in it. That is only a hint, since a shape checks
 * every byte: tables of one name in many databases share a shape if they have the same columns.
 *
 * @param <T> the format's kind of table
 */
final class ShapeIndex<T extends Table> {
    private static final int MOST_PER_NAME = 8;
    private static final int FARTHEST = 1024;
    private static final long TABLE_KEY = Bytes.word("\"table\":".getBytes(US_ASCII), 0);

    private final HashIndex<List<Shape<T>>> byName = new HashIndex<>();
    // A producer puts the name near one end of its messages, at much the same distance.
    private boolean fromEnd = true;
    private int leastDistance = FARTHEST;

    /** The shapes to try, the newest first. */
    List<Shape<T>> candidates(WireMessage message) {
        List<Shape<T>> shapes = byName.get(hint(message));
        return shapes == null ? List.of() : shapes;
    }

    void add(WireMessage message, Shape<T> shape) {
        int backwards = search(message, true, 0);
        int forwards = search(message, false, 0);
        if (leastDistance == FARTHEST || (fromEnd ? backwards : forwards) == FARTHEST) {
            fromEnd = backwards <= forwards;
        }
        leastDistance = Math.min(leastDistance, fromEnd ? backwards : forwards);
        List<Shape<T>> shapes = new ArrayList<>(candidates(message));
        shapes.add(0, shape);
        byName.put(hint(message), List.copyOf(shapes.subList(0, Math.min(shapes.size(), MOST_PER_NAME))));
    }

    void clear() {
        byName.clear();
    }

    private long hint(WireMessage message) {
        int distance = search(message, fromEnd, leastDistance);
        if (distance == FARTHEST) {
            return 0;
        }
        byte[] bytes = message.array();
        int name = indexAt(message, fromEnd, distance) + Long.BYTES + 1;
        int nameEnd = Bytes.indexOf(bytes, name + 1, Math.min(message.end(), name + FARTHEST), '"');
        return Bytes.hash(0, bytes, name, nameEnd - name);
    }

    /** How far from one end the key is, or {@link #FARTHEST}. */
    private static int search(WireMessage message, boolean fromEnd, int leastDistance) {
        int farthest = Math.min(FARTHEST, message.length() - Long.BYTES);
        for (int distance = leastDistance; distance < farthest; distance++) {
            if (Bytes.word(message.array(), indexAt(message, fromEnd, distance)) == TABLE_KEY) {
                return distance;
            }
        }
        return FARTHEST;
    }

    private static int indexAt(WireMessage message, boolean fromEnd, int distance) {
        return fromEnd ? message.end() - Long.BYTES - distance : message.offset() + distance;
    }
}
