package io.changewire.flink;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.jspecify.annotations.Nullable;

/** What a reader or writer takes from the task that runs it. */
record Task(ClassLoader loader, MetricGroup metrics) {
    /** For the places where Flink hands over no context, such as a file's reader. */
    static Task current() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return new Task(context == null ? Task.class.getClassLoader() : context, new UnregisteredMetricsGroup());
    }

    /** Flink's own formats open without a context, and some connectors rely on it. */
    static Task of(DeserializationSchema.@Nullable InitializationContext context) {
        return context == null
                ? current()
                : new Task(context.getUserCodeClassLoader().asClassLoader(), context.getMetricGroup());
    }
}
