package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpsertsTest {
    private static final TableId T = TableId.of("shop", "t");
    private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY, n INT)";

    private final List<String> writes = new ArrayList<>();
    private List<String> stored = List.of();
    private UpsertState state = new UpsertState();
    private Map<String, String> options = Map.of();

    private void add(ChangeEvent... events) {
        Upserts upserts = new Upserts(state, new TargetRules(options), new Upserts.Target() {
            @Override
            public void put(TableStructure table, RowImage row) {
                writes.add("put " + row.toMap());
            }

            @Override
            public void delete(TableStructure table, RowImage row) {
                writes.add("delete " + row.get(0));
            }

            @Override
            public boolean mayHaveRows(TableId table, boolean created) {
                return !stored.isEmpty();
            }

            @Override
            public List<String> storedColumns(TableId table) {
                return stored;
            }
        });
        for (ChangeEvent event : events) {
            upserts.add(event, 0);
        }
    }

    private static ChangeEvent ddl(String sql) {
        return sql.startsWith("TRUNCATE")
                ? new Truncate(T, sql, Source.UNKNOWN)
                : new SchemaChange(
                        sql.startsWith("CREATE") ? SchemaChange.Type.CREATE : SchemaChange.Type.ALTER,
                        T,
                        sql,
                        Source.UNKNOWN);
    }

    /** A row of INT columns, the first of which is the key. */
    private static RowImage row(String columns, Integer... values) {
        RowSchema.Builder schema = RowSchema.builder(T).key("id");
        List.of(columns.split(",")).forEach(name -> schema.column(name, ColumnType.Kind.INT));
        RowImage.Builder row = RowImage.builder(schema.build());
        for (int column = 0; column < values.length; column++) {
            row.set(column, values[column]);
        }
        return row.build();
    }

    private static RowChange insert(String columns, Integer... values) {
        return RowChange.insert(row(columns, values)).build();
    }

    private static RowChange update(String columns, Integer... values) {
        return RowChange.update(row(columns, values), row(columns, values)).build();
    }

    @Test
    void aChangeOfKeyIsADeleteAndAPut() {
        add(RowChange.update(row("id,n", 1, 5), row("id,n", 2, 5)).build());

        assertThat(writes).containsExactly("delete 1", "put {id=2, n=5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TRUNCATE TABLE t                            | sent no deletes            | ignore-truncate
            DROP TABLE t                                | sent no deletes            | ignore-drop
            DROP DATABASE shop                          | sent no deletes            | ignore-drop
            RENAME TABLE t TO u                         | renamed to shop.u          | ignore-rename
            ALTER TABLE t DROP COLUMN n                 | n was dropped              | ignore-drop-column
            ALTER TABLE t ADD c INT DEFAULT 7           | c has a value in the old   | ignore-column-default
            ALTER TABLE t ADD c INT NOT NULL            | c has a value in the old   | ignore-column-default
            ALTER TABLE t ADD c DATETIME DEFAULT NOW()  | c has a value in the old   | ignore-column-default
            ALTER TABLE t RENAME COLUMN n TO m          | n was renamed to m         |
            ALTER TABLE t MODIFY n VARCHAR(20)          | converted the column n     |
            ALTER TABLE t MODIFY n FLOAT                | converted the column n     |
            ALTER TABLE t DROP PRIMARY KEY              | change the primary key     |
            """)
    void aStatementThatTheCopyCannotFollowStopsUnlessTheTableIsEmptyOrAnOptionPermitsIt(
            String sql, String problem, String permission) {
        add(ddl(CREATE), ddl(sql));

        state = new UpsertState();
        add(ddl(CREATE), insert("id,n", 1, 5));
        assertThatThrownBy(() -> add(ddl(sql)))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll(problem, "new snapshot", permission == null ? "" : permission + "=true");

        if (permission != null) {
            state = new UpsertState();
            options = Map.of(permission, "true");
            add(ddl(CREATE), insert("id,n", 1, 5), ddl(sql));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t MODIFY n BIGINT",
                "ALTER TABLE t MODIFY n SMALLINT NOT NULL",
                "ALTER TABLE t ALTER n SET DEFAULT 3",
                "CREATE INDEX i ON t (n)"
            })
    void aStatementThatKeepsTheValuesPasses(String sql) {
        add(ddl(CREATE), insert("id,n", 1, 5), ddl(sql), insert("id,n", 2, 6));

        assertThat(writes).containsExactly("put {id=1, n=5}", "put {id=2, n=6}");
    }

    @Test
    void aTruncateStopsForRowsThatAnEarlierJobWrote() {
        stored = List.of("id", "n");

        assertThatThrownBy(() -> add(ddl("TRUNCATE TABLE t"))).hasMessageContaining("ignore-truncate");
    }

    @Test
    void aFirstRowThatLacksAStoredColumnStops() {
        stored = List.of("id", "n", "body");

        assertThatThrownBy(() -> add(update("id,n", 1, 5))).hasMessageContainingAll("body", "would erase it");
        assertThat(writes).isEmpty();
    }

    @Test
    void aColumnThatVanishesWithoutDdlStopsUnlessPermitted() {
        add(insert("id,n", 1, 5));
        assertThatThrownBy(() -> add(update("id", 1))).hasMessageContaining("ignore-drop-column");

        options = Map.of("ignore-drop-column", "true");
        add(update("id", 1));
        assertThat(writes).containsExactly("put {id=1, n=5}", "put {id=1}");
    }

    @Test
    void aNotNullColumnThatAppearsWithoutDdlStops() {
        RowSchema wider = row("id", 1).schema().toBuilder()
                .column(
                        "c",
                        ColumnType.builder(ColumnType.Kind.INT).nullable(false).build())
                .build();
        add(insert("id", 1));

        assertThatThrownBy(() -> add(RowChange.insert(
                                RowImage.builder(wider).set(0, 2).set(1, 0).build())
                        .build()))
                .hasMessageContaining("ignore-column-default");
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf.frames", "canal-json.jsonl", "maxwell-json.jsonl"})
    void minimalImagesStopBeforeAColumnIsErased(String capture) {
        List<ChangeEvent> events = TestData.decodeAll(
                Codecs.decoder(Codecs.AUTO, Map.of("table-keys", "doc(id)")),
                TestData.messages(TestData.capture("minimal-image", capture)));

        assertThatThrownBy(() -> add(events.toArray(ChangeEvent[]::new)))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining("have the database log whole rows");
        // The workload starts with three inserts.
        assertThat(writes).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void aMinimalUpdateStopsAsTheFirstEventToo() {
        RowImage key = row("id,n", 1);

        assertThatThrownBy(() -> add(RowChange.update(key, row("id,n", 1, 5)).build()))
                .hasMessageContaining("only a part of its row");
    }

    @Test
    void aTableWithoutAKeyStops() {
        RowSchema keyless =
                RowSchema.builder(T).column("n", ColumnType.Kind.INT).build();

        assertThatThrownBy(() ->
                        add(RowChange.insert(RowImage.builder(keyless).set(0, 1).build())
                                .build()))
                .hasMessageContainingAll("no primary key", "table-keys", "exclude-tables");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0, 3", "2, 3"})
    void whatAReaderKnewSurvivesARestoreWithAnyNumberOfReaders(int reader, int readers) throws IOException {
        add(insert("id,n", 1, 5));
        List<byte[]> saved = List.of(state.save());

        state = UpsertState.restore(saved, reader, readers, UpsertState.Statements.REACH_ALL);
        assertThatThrownBy(() -> add(update("id", 1))).hasMessageContaining("lacks the column n");
        assertThatThrownBy(() -> add(ddl("TRUNCATE TABLE t"))).hasMessageContaining("ignore-truncate");
    }

    @Test
    void aNewReaderThatGetsNoDdlLearnsColumnsFromRows() throws IOException {
        add(ddl(CREATE), insert("id,n", 1, 5));

        state = UpsertState.restore(List.of(state.save()), 1, 2, UpsertState.Statements.REACH_ONE);
        add(insert("id,n,c", 2, 6, 7));

        assertThat(writes).last().isEqualTo("put {id=2, n=6, c=7}");
    }
}
