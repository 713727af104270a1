package io.changewire.paimon;

import java.io.IOException;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.jspecify.annotations.Nullable;

/**
 * What the job's subtasks have said of each Paimon table. Two subtasks can write one table before the catalog has
 * it, so they agree through the job manager. The first to state a fact settles it.
 */
final class Claims {
    private final @Nullable GlobalAggregateManager job;
    private final Map<String, Map<String, String>> withoutJob = new HashMap<>();

    Claims(@Nullable GlobalAggregateManager job) {
        this.job = job;
    }

    /** States one fact, and gives the one that holds for its subject. */
    String settle(String subject, String fact) {
        return settle(subject, Map.of("", fact)).getOrDefault("", fact);
    }

    /** States facts under a subject, and gives those that hold for it. */
    Map<String, String> settle(String subject, Map<String, String> facts) {
        Map<String, String> stated = new HashMap<>(facts);
        if (job == null) {
            return withoutJob.merge(subject, stated, new First()::merge);
        }
        try {
            return job.updateGlobalAggregate("changewire " + subject, stated, new First());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class First
            implements AggregateFunction<Map<String, String>, Map<String, String>, Map<String, String>> {
        @Serial
        private static final long serialVersionUID = 1;

        @Override
        public Map<String, String> createAccumulator() {
            return new HashMap<>();
        }

        @Override
        public Map<String, String> add(Map<String, String> stated, Map<String, String> settled) {
            return merge(settled, stated);
        }

        @Override
        public Map<String, String> getResult(Map<String, String> settled) {
            return settled;
        }

        @Override
        public Map<String, String> merge(Map<String, String> first, Map<String, String> second) {
            Map<String, String> both = new HashMap<>(second);
            both.putAll(first);
            return both;
        }
    }
}
