package io.changewire;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends instances that are not thread-safe, one to a caller. It grows to the greatest number of callers at one time,
 * and unlike a thread-local it neither grows with threads that come and go nor outlives its owner.
 */
final class Pool<T> {
    private final Supplier<T> factory;
    // A single thread only ever touches this slot, which spares it the deque's allocation.
    private final AtomicReference<@Nullable T> first;
    private final Deque<T> others = new ConcurrentLinkedDeque<>();

    /** Makes the first instance at once, so that a bad configuration fails early. */
    Pool(Supplier<T> factory) {
        this.factory = factory;
        first = new AtomicReference<>(factory.get());
    }

    T take() {
        T idle = first.getAndSet(null);
        if (idle == null) {
            idle = others.pollFirst();
        }
        return idle != null ? idle : factory.get();
    }

    void giveBack(T instance) {
        if (!first.compareAndSet(null, instance)) {
            others.addFirst(instance);
        }
    }
}
