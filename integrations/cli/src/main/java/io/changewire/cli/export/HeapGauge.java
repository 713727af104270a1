package io.changewire.cli.export;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Tells that the heap is full before the JVM does, which first collects garbage for minutes and then fails anywhere. */
final class HeapGauge {
    private static final double FULL = 0.9;

    /** Of a heap's pools, only that of long-lived objects supports a threshold. */
    private final List<MemoryPoolMXBean> longLived = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    boolean isFull() {
        for (MemoryPoolMXBean pool : longLived) {
            MemoryUsage collected = pool.getCollectionUsage();
            if (collected != null && collected.getMax() > 0 && collected.getUsed() > FULL * collected.getMax()) {
                return true;
            }
        }
        return false;
    }
}
