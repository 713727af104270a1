package io.changewire.paimon;

import io.changewire.flink.task.Task;
import io.changewire.tables.UpsertState;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link Reader} has of its job.
 *
 * @param isAlone whether the job has parallelism 1
 */
record Subtask(Task task, boolean isAlone, UpsertState known, Claims claims, Facts facts, ExistingTables tables) {
    /** For a parser that Paimon runs outside any job, to learn the schema for {@code kafka_sync_table}. */
    static Subtask withoutJob() {
        Claims claims = new Claims(null);
        return new Subtask(
                Task.current(),
                true,
                new UpsertState(),
                claims,
                new Facts(claims, List.of()),
                (database, name) -> Optional.empty());
    }
}
