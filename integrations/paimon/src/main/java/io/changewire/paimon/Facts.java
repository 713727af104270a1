package io.changewire.paimon;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.java.tuple.Tuple2;

/** What any subtask of the job has seen, by subject. Unlike {@link Claims}, it outlasts a restore. */
final class Facts {
    private final Claims claims;
    /** What the job had seen before a restore, and what this subtask has seen since. */
    private final Map<String, Set<String>> seen = new HashMap<>();

    Facts(Claims claims, Iterable<Tuple2<String, String>> saved) {
        this.claims = claims;
        saved.forEach(fact -> seenOf(fact.f0).add(fact.f1));
    }

    List<Tuple2<String, String>> save() {
        return seen.entrySet().stream()
                .flatMap(facts -> facts.getValue().stream().map(fact -> Tuple2.of(facts.getKey(), fact)))
                .toList();
    }

    /** Notes a fact. If it is new to this subtask, it tells the job and returns true. */
    boolean add(String subject, String fact) {
        boolean isNew = seenOf(subject).add(fact);
        if (isNew) {
            claims.settle(subject, Map.of(fact, ""));
        }
        return isNew;
    }

    /** It asks the job manager, so it is slow. */
    Set<String> of(String subject) {
        Set<String> facts = new HashSet<>(seenOf(subject));
        facts.addAll(claims.settle(subject, Map.of()).keySet());
        return facts;
    }

    private Set<String> seenOf(String subject) {
        return seen.computeIfAbsent(subject, unused -> new HashSet<>());
    }
}
