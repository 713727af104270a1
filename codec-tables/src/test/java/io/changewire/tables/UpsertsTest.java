package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.EventSerializer;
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
    private int partition;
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
            upserts.add(event, partition);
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
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            VARCHAR(9)     | CHAR(9)
            VARCHAR(9)     | CHAR(5)
            CHAR(32)       | UUID
            BINARY(2)      | BINARY(4)
            SET('a','b')   | SET('b','a')
            TIMESTAMP NULL | TIMESTAMP NOT NULL
            """)
    void aTypeThatRewritesTheValuesThatFitItStops(String from, String to) {
        add(ddl(CREATE), insert("id,n", 1, 5), ddl("ALTER TABLE t ADD c " + from));

        assertThatThrownBy(() -> add(ddl("ALTER TABLE t MODIFY c " + to)))
                .hasMessageContaining("converted the column c");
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
    void aColumnThatAppearsWithoutDdlStopsUnlessItsSchemaShowsNoDefault() throws IOException {
        String insert = """
                {"schema":{"type":"struct","fields":[{"field":"after","type":"struct","fields":[
                  {"field":"id","type":"int32"},{"field":"c","type":"int32","optional":true%s}]}]},
                 "payload":{"op":"c","after":{"id":2,"c":3},"source":{"db":"shop","table":"t"}}}""";
        for (ChangeEvent inDoubt : List.of(insert("id,c", 2, 3), shuffled(insert.formatted(",\"default\":7")))) {
            state = new UpsertState();
            assertThatThrownBy(() -> add(insert("id", 1), inDoubt))
                    .hasMessageContainingAll("new column c", "ignore-column-default");
        }
        state = new UpsertState();
        add(insert("id", 1), shuffled(insert.formatted("")));
        assertThat(writes).last().isEqualTo("put {id=2, c=3}");
    }

    private static ChangeEvent shuffled(String json) throws IOException {
        ChangeEvent event = Codecs.decoder("debezium-json", Map.of("table-keys", "t(id)"))
                .decode(json.getBytes(UTF_8))
                .get(0);
        return EventSerializer.fromBytes(EventSerializer.toBytes(event));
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

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void aChangeOfKeyThatIsOutOfOrderAcrossARestoreStops(boolean moveComesFirst, int readers) throws IOException {
        Events log = new Events();
        RowChange insert = log.insert("t", "id=1 n=5");
        RowChange move = log.update("t", "id=1 n=5", "id=2 n=5");
        RowChange reuse = log.insert("t", "id=1 n=6");
        add(moveComesFirst ? move : reuse);

        state = UpsertState.restore(List.of(state.save()), 0, readers, UpsertState.Statements.REACH_ALL);
        partition = 1;

        assertThatThrownBy(() -> add(moveComesFirst ? insert : move))
                .hasMessageContainingAll("restored in between", "partition by table");
        add(log.insert("t", "id=3 n=7"));
        assertThat(writes).last().isEqualTo("put {id=3, n=7}");
    }

    @Test
    void aRestoredReaderSkipsTheLateInsertOfARowThatItHasMoved() throws IOException {
        Events log = new Events();
        RowChange insert = log.insert("t", "id=1 n=5");
        add(log.update("t", "id=1 n=5", "id=2 n=5"));

        state = UpsertState.restore(List.of(state.save()), 0, 1, UpsertState.Statements.REACH_ALL);
        partition = 1;
        add(insert);

        assertThat(writes).last().isEqualTo("put {id=2, n=5}");
    }

    @Test
    void aNewReaderThatGetsNoDdlLearnsColumnsFromRows() throws IOException {
        add(ddl(CREATE), insert("id,n", 1, 5));

        state = UpsertState.restore(List.of(state.save()), 1, 2, UpsertState.Statements.REACH_ONE);
        options = Map.of("ignore-column-default", "true");
        add(insert("id,n,c", 2, 6, 7));

        assertThat(writes).last().isEqualTo("put {id=2, n=6, c=7}");
    }

    @Test
    void aCascadeToAWrittenTableStopsBeforeAnythingIsWritten() {
        Events log = new Events();
        add(
                log.ddl("CREATE TABLE p (id INT PRIMARY KEY)"),
                log.ddl(
                        "CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)"),
                log.delete("p", "id=1"),
                log.insert("c", "id=7 p=2"));

        assertThatThrownBy(() -> add(log.delete("p", "id=2"))).hasMessageContaining("ignore-cascade=true");
        options = Map.of("ignore-cascade", "true");
        add(log.delete("p", "id=3"));
        assertThat(writes).containsExactly("delete 1", "put {id=7, p=2}", "delete 3");
    }
}
