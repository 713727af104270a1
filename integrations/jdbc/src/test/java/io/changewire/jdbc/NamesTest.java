package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.copies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType.Kind;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A name arrives as it is, or is refused. */
class NamesTest {
    private static final List<String> AWKWARD = List.of(
            "a'b",
            "a\"b",
            "a`b",
            "a.b",
            "a/b",
            "../a",
            "a\\b",
            "a\\'?",
            "a\\\"?",
            "?",
            "??",
            "%s",
            "a_%",
            " a",
            "a\nb",
            "a\tb",
            "\u001b[2J",
            "{call a}",
            "/*",
            "-- a",
            "#a",
            "$$",
            "$1",
            ":a",
            "a;b",
            "excluded",
            "t",
            "v",
            "c0",
            "select");

    private static final List<String> PAST_LIMITS = List.of(
            "a ",
            "a\0b",
            "\uD83D\uDE00",
            "x".repeat(64),
            "x".repeat(65),
            "订".repeat(60),
            "a\n",
            "#mysql50#a",
            "ctid",
            "a\\",
            "a\\`?");

    @ParameterizedTest
    @EnumSource
    void columnsKeepAwkwardNames(Driver driver) {
        Database target = driver.server.newDatabase();
        TableId table = TableId.of("a\0.'", String.join("", AWKWARD.subList(0, 16)) + "x");

        apply(driver.url(target), history(table, AWKWARD, true), "batch-size=1");

        assertThat(target.rows(table.name()))
                .singleElement()
                .satisfies(row -> assertThat(row.keySet()).containsExactlyElementsOf(AWKWARD));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void eachNameIsKeptOrRefused(Driver driver) {
        List<String> names = new ArrayList<>(AWKWARD);
        names.addAll(PAST_LIMITS);
        for (String name : names) {
            for (boolean hasKey : List.of(true, false)) {
                assertKeptOrRefused(driver, name, "id", hasKey);
                assertKeptOrRefused(driver, "t", name, hasKey);
            }
        }
    }

    private static void assertKeptOrRefused(Driver driver, String table, String column, boolean hasKey) {
        try (Database target = driver.server.newDatabase()) {
            try {
                apply(
                        driver.url(target),
                        history(TableId.of(table, table), List.of(column, "other"), hasKey),
                        "batch-size=1");
            } catch (JdbcSinkException e) {
                assertThat(PAST_LIMITS).as(e.getMessage()).containsAnyOf(table, column);
                assertThat(e).hasMessageContaining("name");
                return;
            }
            assertThat(copies(target)).containsExactly(table);
            assertThat(target.rows(table)).containsExactly(Map.of(column, "new", "other", "new"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesThatDifferInCaseOrInWhereADotIsAreNeverMerged(Server server) {
        Database target = server.newDatabase();
        apply(target, history(TableId.of("a.b", "t"), List.of("id"), true));
        apply(target, history(TableId.of("a.b", "T"), List.of("id"), true));
        assertThat(copies(target)).containsExactly("T", "t");

        assertThatThrownBy(() -> apply(target, history(new TableId("a", "b", "t"), List.of("id"), true)))
                .hasMessageContaining("table-names");

        List<ChangeEvent> cases = history(TableId.of("a", "cases"), List.of("id", "ID"), true);
        if (server == Server.MARIADB) {
            assertThatThrownBy(() -> apply(target, cases)).hasMessageContaining("Duplicate column name 'ID'");
        } else {
            apply(target, cases);
            assertThat(target.rows("cases")).containsExactly(Map.of("id", "new", "ID", "new"));
        }
    }

    /** Changes that leave one row, which holds "new" in each column. */
    private static List<ChangeEvent> history(TableId table, List<String> columns, boolean hasKey) {
        RowSchema.Builder builder = RowSchema.builder(table).key(hasKey ? columns.subList(0, 1) : List.of());
        columns.forEach(column -> builder.column(column, Kind.TEXT));
        RowSchema schema = builder.build();
        return List.of(
                RowChange.insert(row(schema, "old")).build(),
                RowChange.insert(row(schema, "gone")).build(),
                RowChange.update(row(schema, "old"), row(schema, "new")).build(),
                RowChange.delete(row(schema, "gone")).build());
    }

    private static RowImage row(RowSchema schema, String value) {
        RowImage.Builder row = RowImage.builder(schema);
        schema.columns().forEach(column -> row.set(column.name(), value));
        return row.build();
    }
}
