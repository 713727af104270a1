package io.changewire.internal.cache;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends instances that are not thread-safe, one to a caller. It grows to the greatest number of callers at one time,
 * and unlike a thread-local it neither grows with threads that come and go nor outlives its owner.
 */
public final class Pool<T> {
    private static final int SLOTS = 64;

    private final Supplier<T> factory;
    private final Queue<Lease> all = new ConcurrentLinkedQueue<>();
    // A thread tries the instance that it had last, which is still in its processor's cache.
    private final AtomicReferenceArray<@Nullable Lease> lastTaken = new AtomicReferenceArray<>(SLOTS);

    /** Makes the first instance at once, so that a bad configuration fails early. */
    public Pool(Supplier<T> factory) {
        this.factory = factory;
        take().end(true);
    }

    /** Applies a function to an instance. One that throws may be left broken, and is not lent again. */
    public <R> R apply(Function<T, R> function) {
        Lease lease = take();
        boolean trusted = false;
        try {
            R result = function.apply(lease.instance);
            trusted = true;
            return result;
        } finally {
            lease.end(trusted);
        }
    }

    public Lease take() {
        int slot = (int) Thread.currentThread().getId() & (SLOTS - 1);
        Lease last = lastTaken.getAcquire(slot);
        if (last != null && last.tryTake()) {
            return last;
        }
        Lease lease = takeAny();
        lastTaken.setRelease(slot, lease);
        return lease;
    }

    private Lease takeAny() {
        for (Lease lease : all) {
            if (lease.tryTake()) {
                return lease;
            }
        }
        Lease lease = new Lease(factory.get());
        all.add(lease);
        return lease;
    }

    /** An instance, and whether it is lent. Only that flag changes, since storing a reference costs the collector's barriers. */
    public final class Lease {
        // In the middle of its array, the flag shares a cache line with no other thread's.
        private static final int FLAG = 16;

        public final T instance;
        private final AtomicIntegerArray idle = new AtomicIntegerArray(2 * FLAG);

        private Lease(T instance) {
            this.instance = instance;
        }

        private boolean tryTake() {
            return idle.compareAndExchangeAcquire(FLAG, 1, 0) == 1;
        }

        /** Gives the instance back if it is trusted, and otherwise drops it. */
        public void end(boolean trusted) {
            if (trusted) {
                idle.setRelease(FLAG, 1);
            } else {
                all.remove(this);
                for (int slot = 0; slot < SLOTS; slot++) {
                    lastTaken.compareAndSet(slot, this, null);
                }
            }
        }
    }
}
