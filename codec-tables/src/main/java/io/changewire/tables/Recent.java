package io.changewire.tables;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets its oldest entries, so that memory does not grow with the length of a stream. */
@SuppressWarnings("serial") // It is never serialized.
final class Recent<K, V> extends LinkedHashMap<K, V> {
    private final int capacity;

    Recent(int capacity) {
        super(16, 0.75f, true);
        this.capacity = capacity;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > capacity;
    }
}
