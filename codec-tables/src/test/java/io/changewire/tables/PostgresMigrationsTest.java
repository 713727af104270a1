package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that Debezium shows only in part. */
class PostgresMigrationsTest {
    private static final Path FOLDER = TestData.root().resolve("testdata/migrations");

    private final Map<Object, RowImage> copy = new HashMap<>();

    private static List<ChangeEvent> eventsOf(String table) throws IOException {
        Map<String, String> options =
                Map.of("include-tables", ".*\\." + table, "table-keys", "*(id)", "full-row-tables", ".*\\.shifted");
        try (Stream<ChangeEvent> events = Codecs.read(FOLDER.resolve("debezium-json.jsonl.gz"), options)) {
            return events.toList();
        }
    }

    private void stream(List<ChangeEvent> events) {
        Upserts upserts = new Upserts(new UpsertState(), new TargetRules(Map.of()), new Upserts.Target() {
            @Override
            public void put(TableStructure table, RowImage row) {
                copy.put(row.get(0), row);
            }

            @Override
            public void delete(TableStructure table, RowImage row) {
                copy.remove(row.get(0));
            }

            @Override
            public boolean mayHaveRows(TableId table, boolean created) {
                return !copy.isEmpty();
            }

            @Override
            public List<String> storedColumns(TableId table) {
                return List.of();
            }
        });
        events.forEach(event -> upserts.add(event, 0));
    }

    @Test
    void rowsThatShareAKeyWithinAStatementAllStay() throws IOException {
        List<ChangeEvent> events = eventsOf("shifted");
        stream(events);

        try (Database truth = Server.POSTGRESQL.newDatabase()) {
            truth.execute(Files.readString(FOLDER.resolve("workload.sql")));
            for (var rows : List.of(Events.stateOf(events).rows(events.get(0).table()), copy.values())) {
                assertThat(rows.stream().map(row -> List.of(row.getString(0), row.getString(1))))
                        .containsExactlyInAnyOrderElementsOf(truth.query("SELECT * FROM shifted"));
            }
        }
    }

    @Test
    void rowsThatShareAKeyAllStayThoughTheFoldIsRestoredAfterEachEvent() throws IOException {
        List<ChangeEvent> events = eventsOf("shifted");
        Copy restored = new Copy();
        Fold fold = new Fold();
        byte[] saved = fold.save();
        for (ChangeEvent event : events) {
            fold.add(event);
            restored.apply(fold.drain());
            saved = fold.unsavedTables().isEmpty() ? saved : fold.save();
            fold = Fold.restore(saved);
        }

        try (Database truth = Server.POSTGRESQL.newDatabase()) {
            truth.execute(Files.readString(FOLDER.resolve("workload.sql")));
            assertThat(restored.rows(events.get(0).table())).containsExactlyInAnyOrderElementsOf(truth.rows("shifted"));
        }
    }

    @Test
    void aColumnThatTakesTheNameOfADroppedOneStops() {
        assertThatThrownBy(() -> Events.stateOf(eventsOf("replaced")))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining("the column price has moved");
    }

    @ParameterizedTest
    @ValueSource(strings = {"added_array", "added_numeric", "added_bytea"})
    void aNewColumnWhoseDefaultDebeziumNeverShowsIsNotLeftNull(String table) {
        assertThatThrownBy(() -> stream(eventsOf(table)))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining("new column c");
    }
}
