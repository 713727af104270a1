package io.changewire.tables;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** A map that forgets its oldest entries, so that memory does not grow with the length of a stream. */
@SuppressWarnings("serial") // It is never serialized.
final class RecentMap<K, V> extends LinkedHashMap<K, V> {
    private final int capacity;

    private final BiConsumer<K, V> onForget;

    RecentMap(int capacity) {
        this(capacity, (key, value) -> {});
    }

    RecentMap(int capacity, BiConsumer<K, V> onForget) {
        super(16, 0.75f, true);
        this.onForget = onForget;
        this.capacity = capacity;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        boolean isFull = size() > capacity;
        if (isFull) {
            onForget.accept(eldest.getKey(), eldest.getValue());
        }
        return isFull;
    }
}
