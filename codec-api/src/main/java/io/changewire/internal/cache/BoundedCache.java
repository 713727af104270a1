package io.changewire.internal.cache;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** A map that forgets everything when it is past its limit and must take another entry. A hit costs one look-up. */
public final class BoundedCache<K, V> {
    private final Map<K, V> entries;
    private final long limit;
    private final ToLongBiFunction<K, V> weight;
    private final AtomicLong spent = new AtomicLong();

    private BoundedCache(Map<K, V> entries, long limit, ToLongBiFunction<K, V> weight) {
        this.entries = entries;
        this.limit = limit;
        this.weight = weight;
    }

    /** A cache that is safe to share between threads. */
    public static <K, V> BoundedCache<K, V> byValue(long limit, ToLongBiFunction<K, V> weight) {
        return new BoundedCache<>(new ConcurrentHashMap<>(), limit, weight);
    }

    /** A cache for one thread, which tells equal keys apart. */
    public static <K, V> BoundedCache<K, V> byIdentity(long limit, ToLongBiFunction<K, V> weight) {
        return new BoundedCache<>(new IdentityHashMap<>(), limit, weight);
    }

    public @Nullable V find(K key) {
        return entries.get(key);
    }

    /** The key's value. Of several threads that lack it, only one makes it. */
    public V get(K key, Function<K, V> make) {
        V known = entries.get(key);
        if (known != null) {
            return known;
        }
        makeRoom();
        return entries.computeIfAbsent(key, absent -> charged(key, make.apply(key)));
    }

    public V put(K key, V value) {
        makeRoom();
        entries.put(key, charged(key, value));
        return value;
    }

    /** Counts what an entry has gained since it was weighed. */
    public void charge(long more) {
        spent.addAndGet(more);
    }

    private V charged(K key, V value) {
        charge(weight.applyAsLong(key, value));
        return value;
    }

    public void clear() {
        spent.set(0);
        entries.clear();
    }

    private void makeRoom() {
        if (spent.get() > limit) {
            clear();
        }
    }
}
