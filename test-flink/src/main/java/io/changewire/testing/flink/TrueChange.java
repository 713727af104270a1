package io.changewire.testing.flink;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A line of a scenario's {@code truth.jsonl}: a change as the database's triggers recorded it, in the database's text.
 *
 * @param op {@code insert}, {@code update} or {@code delete}
 * @param types each column's MySQL type, in the table's order; the perf scenarios give it on a table's first line only
 */
public record TrueChange(
        String database,
        String table,
        String op,
        List<String> key,
        @Nullable Map<String, @Nullable String> before,
        @Nullable Map<String, @Nullable String> after,
        Map<String, String> types) {

    /** The changes of a scenario's tables whose names match. */
    public static List<TrueChange> of(String scenario, String tables) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<TrueChange> changes = new ArrayList<>();
        for (byte[] line : TestData.messages(TestData.capture(scenario, "truth.jsonl"))) {
            TrueChange change = json.readValue(line, TrueChange.class);
            if (change.table.matches(tables)) {
                changes.add(change);
            }
        }
        return changes;
    }

    /** The rows that a table holds after the changes. */
    public static List<Map<String, @Nullable String>> finalRows(List<TrueChange> changes) {
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        for (TrueChange change : changes) {
            rows.remove(change.before);
            if (change.after != null) {
                rows.add(change.after);
            }
        }
        return rows;
    }

    /** The new row, or the deleted one. */
    public Map<String, @Nullable String> row() {
        return requireNonNull(after == null ? before : after);
    }
}
