package io.changewire.flink.task;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.jspecify.annotations.Nullable;

/** What a reader takes from the task that runs it. For one thread. */
public final class Task {
    private final ClassLoader loader;
    private final MetricGroup metrics;
    private final Map<String, Counter> counters = new HashMap<>();

    public Task(ClassLoader loader, MetricGroup metrics) {
        this.loader = loader;
        this.metrics = metrics;
    }

    /** For the places where Flink hands over no context, such as a file's reader. */
    public static Task current() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return new Task(context == null ? Task.class.getClassLoader() : context, new UnregisteredMetricsGroup());
    }

    /** Flink's own formats open without a context, and some connectors rely on it. */
    static Task of(DeserializationSchema.@Nullable InitializationContext context) {
        return context == null
                ? current()
                : new Task(context.getUserCodeClassLoader().asClassLoader(), context.getMetricGroup());
    }

    public ClassLoader loader() {
        return loader;
    }

    /** Flink reports only the first counter of a name, so a task's readers share it. */
    Counter counter(String name) {
        return counters.computeIfAbsent(
                name, unused -> metrics.addGroup("changewire").counter(name));
    }
}
