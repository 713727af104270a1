package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.tables.Fold.OnCascade;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases of foreign keys that {@link RandomCascadesTest} does not reach. */
class ForeignKeysTest {
    private static final String PARENT = "CREATE TABLE p (id INT PRIMARY KEY, a INT)";
    private static final String LINK = "FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE";
    private static final String CHILD = "CREATE TABLE c (id INT PRIMARY KEY, p INT, " + LINK + ")";

    private final Events log = new Events();
    private final List<ChangeEvent> events = new ArrayList<>();

    private void start(String... statements) {
        for (String sql : statements) {
            events.add(log.ddl(sql));
        }
        events.add(log.insert("p", "id=1 a=1"));
        events.add(log.insert("c", "id=7 p=1"));
    }

    private Fold fold(OnCascade mode) {
        Fold fold = new Fold().onCascade(mode);
        events.forEach(fold::add);
        fold.drain();
        return fold;
    }

    private List<String> childrenAfter(ChangeEvent... more) {
        events.addAll(List.of(more));
        return Events.stateOf(events).rows(Events.table("c")).stream()
                .map(RowImage::toString)
                .toList();
    }

    private static RowChange fromDebezium(RowChange change, Source source, int row) {
        return change.toBuilder()
                .source(source.toBuilder().extras(Map.of("connector", "mysql")).build())
                .rowIndex(row)
                .build();
    }

    @Test
    void byDefaultAFoldStopsBeforeAChangeThatCanCascade() {
        start(PARENT, CHILD);
        Fold fold = new Fold();
        events.forEach(fold::add);
        fold.add(log.update("p", "id=1 a=1", "id=1 a=2"));
        fold.drain();

        assertThatThrownBy(() -> fold.add(log.delete("p", "id=1 a=2")))
                .hasMessageContainingAll("Cannot follow d.c", "a change of d.p", "GIVE_STEPS", "LEAVE_TO_TARGET");
        assertThat(fold.drain()).isEmpty();
    }

    @Test
    void aChildWithoutRowsDoesNotStopAFold() {
        events.addAll(List.of(log.ddl(PARENT), log.ddl(CHILD), log.ddl("ALTER TABLE unseen ADD " + LINK)));
        Fold fold = fold(OnCascade.STOP);
        fold.add(log.delete("p", "id=1 a=1"));

        assertThat(fold.drain()).singleElement().isInstanceOf(Step.Rows.class);
    }

    @Test
    void aTargetWithTheSameForeignKeysGetsEachChangeOfAParentInItsPlace() {
        start(PARENT, CHILD);
        Fold fold = fold(OnCascade.LEAVE_TO_TARGET);
        fold.add(log.insert("c", "id=8 p=1"));
        fold.add(log.update("p", "id=1 a=1", "id=2 a=1"));
        fold.add(log.delete("p", "id=2 a=1"));
        fold.add(log.insert("p", "id=2 a=5"));
        Source split = log.next();
        fold.add(fromDebezium(log.delete("p", "id=2 a=5"), split, 0));
        fold.add(fromDebezium(log.insert("p", "id=3 a=5"), split, 0));

        assertThat(fold.drain())
                .map(step -> step.table().name() + " "
                        + ((Step.Rows) step)
                                .changes().stream().map(NetChange::kind).toList())
                .containsExactly("c [PUT]", "p [MOVE]", "p [DELETE]", "p [PUT]", "p [MOVE]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                CHILD + ";" + PARENT,
                PARENT + ";" + CHILD + ";DROP TABLE p;" + PARENT,
                "CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (P) REFERENCES `d`.`P` (ID) ON DELETE CASCADE);"
                        + PARENT,
                "ALTER TABLE c ADD CONSTRAINT f " + LINK,
                PARENT
                        + ";CREATE TABLE c (id INT PRIMARY KEY, p INT);CREATE TABLE _c_new LIKE c;ALTER TABLE _c_new ADD "
                        + LINK + ";RENAME TABLE c TO _c_old, _c_new TO c"
            })
    void aForeignKeyHoldsHoweverItsTablesCame(String statements) {
        start(statements.split(";"));

        assertThat(childrenAfter(log.delete("p", "id=1 a=1"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                CHILD + " ENGINE=MyISAM",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT) ENGINE=MEMORY;ALTER TABLE c ADD " + LINK,
                CHILD + ";ALTER TABLE c DROP CONSTRAINT c_ibfk_1",
                CHILD + ";ALTER TABLE c DROP FOREIGN KEY `1`",
                CHILD + ";DROP TABLE c;CREATE TABLE c (id INT PRIMARY KEY, p INT)",
                CHILD + ";RENAME TABLE c TO old;CREATE TABLE c LIKE old",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT);CREATE TABLE IF NOT EXISTS c (p INT, " + LINK + ")"
            })
    void aForeignKeyThatTheDatabaseLacksDoesNothing(String statements) {
        start((PARENT + ";" + statements).split(";"));

        assertThat(childrenAfter(log.delete("p", "id=1 a=1"))).containsExactly("{id=7, p=1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE c LIKE m",
                "RENAME TABLE m TO c;CREATE TABLE _c_gho LIKE c;ALTER TABLE _c_gho ENGINE=InnoDB;RENAME TABLE c TO _c_del, _c_gho TO c"
            })
    void aTableThatIsMadeFromAnotherHasThatOnesEngine(String statements) {
        String[] all = (PARENT + ";CREATE TABLE m (id INT PRIMARY KEY, p INT) ENGINE=MyISAM;" + statements
                        + ";ALTER TABLE c ADD " + LINK)
                .split(";");
        start(all);
        events.add(log.delete("p", "id=1 a=1"));

        try (Database database = Server.MARIADB.newDatabase()) {
            database.execute(all);
            database.execute("INSERT INTO p VALUES (1, 1)", "INSERT INTO c VALUES (7, 1)", "DELETE FROM p");
            assertThat(Texts.of(Events.stateOf(events), Events.table("c"))).isEqualTo(database.rows("c"));
        }
    }

    @Test
    void postgresqlLogsItsOwnCascades() {
        assertThat(ForeignKey.of(new SchemaChange(
                        SchemaChange.Type.CREATE, new TableId("d", "public", "c"), CHILD, Source.UNKNOWN)))
                .isEmpty();
        assertThat(ForeignKey.of(log.ddl(CHILD)))
                .containsExactly(new ForeignKey(
                        Events.table("c"),
                        List.of("p"),
                        Events.table("p"),
                        List.of("id"),
                        ForeignKey.Action.CASCADE,
                        ForeignKey.Action.CASCADE));
    }

    @Test
    void aReferenceBesideItsColumnIsInDoubtUnlessTheServerIsMariaDb() {
        String child = "CREATE TABLE c (id INT PRIMARY KEY, p INT REFERENCES p (id) ON DELETE SET NULL)";
        start(PARENT, child);
        assertThatThrownBy(() -> childrenAfter(log.delete("p", "id=1 a=1"))).hasMessageContaining("MySQL 8 ignores");

        Source mariaDb = events.get(1).source().toBuilder().gtid("0-1-2").build();
        events.set(1, new SchemaChange(SchemaChange.Type.CREATE, Events.table("c"), child, mariaDb));
        assertThat(childrenAfter()).containsExactly("{id=7, p=NULL}");
    }

    @Test
    void aChildThatSpellsItsParentOtherwiseFollowsItUnlessAnotherHasThatSpelling() {
        events.add(log.ddl("CREATE TABLE p (id VARCHAR(9) PRIMARY KEY)"));
        events.add(log.ddl("CREATE TABLE c (id INT PRIMARY KEY, p VARCHAR(9), " + LINK + ")"));
        List.of("id=abc", "id=x", "id=X").forEach(row -> events.add(log.insert("p", row)));
        List.of("id=1 p=ÁBC", "id=2 p=x", "id=3 p=X").forEach(row -> events.add(log.insert("c", row)));

        assertThat(childrenAfter(log.delete("p", "id=abc"), log.delete("p", "id=x")))
                .containsExactly("{id=3, p=X}");
    }

    @ParameterizedTest
    @CsvSource({
        "general_ci, Straße, STRASE",
        "general_ci, 🍣, 🍺",
        "unicode_ci, Straße, strasse",
        "unicode_ci, cœur, coeur",
        "unicode_ci, ab, a\u200Bb",
        "unicode_ci, No12, No١٢",
        "unicode_ci, きゃっと, ｷﾔﾂﾄ",
        "unicode_ci, שלום, שלומ",
        "unicode_ci, ґанок, ганок",
        "unicode_520_ci, STRAẞE, strasse",
        "unicode_520_ci, Søren-Ærø, soren-aero",
        "unicode_520_ci, Łódź, Lodz",
        "unicode_520_ci, Đà-Nẵng, Da-Nang",
        "unicode_520_ci, Ħamrun-Garður, Hamrun-Gardur",
        "uca1400_ai_ci, كتاب, كتـاب"
    })
    void aChildFollowsTheParentThatTheDatabasesCollationTiesItTo(String collation, String parent, String child) {
        String text = "VARCHAR(20) COLLATE utf8mb4_" + collation;
        String[] tables = {
            "CREATE TABLE p (id " + text + " PRIMARY KEY)",
            "CREATE TABLE c (id INT PRIMARY KEY, p " + text + ", " + LINK + ")"
        };
        Stream.of(tables).map(log::ddl).forEach(events::add);
        events.addAll(List.of(
                log.insert("p", "id=" + parent), log.insert("c", "id=1 p=" + child), log.delete("p", "id=" + parent)));

        try (Database database = Server.MARIADB.newDatabase()) {
            database.execute(tables);
            database.execute(
                    "INSERT INTO p VALUES ('" + parent + "')",
                    "INSERT INTO c VALUES (1, '" + child + "')",
                    "DELETE FROM p");
            assertThat(Texts.of(Events.stateOf(events), Events.table("c"))).isEqualTo(database.rows("c"));
        }
    }

    @Test
    void aChainThroughATableThatIsLeftOutStops() {
        start(
                PARENT,
                "CREATE TABLE m (id INT PRIMARY KEY, p INT, " + LINK + ")",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES m (id) ON DELETE CASCADE)");

        assertThatThrownBy(() -> childrenAfter(log.delete("p", "id=1 a=1")))
                .hasMessageContainingAll("Cannot follow d.c", "to d.m", "does not have all rows");
    }

    @Test
    void theHalvesOfDebeziumsChangesOfKeyArePairedByTheirRowNumbers() {
        start(PARENT, CHILD);
        events.add(log.insert("p", "id=2 a=1"));
        events.add(log.insert("c", "id=8 p=2"));
        Source at = log.next();

        assertThat(childrenAfter(
                        fromDebezium(log.delete("p", "id=1 a=1"), at, 1),
                        fromDebezium(log.delete("p", "id=2 a=1"), at, 0),
                        fromDebezium(log.insert("p", "id=2 a=1"), at, 1),
                        fromDebezium(log.insert("p", "id=3 a=1"), at, 0)))
                .containsExactly("{id=7, p=2}", "{id=8, p=3}");
    }

    @Test
    void aliyunsUpdateInTwoMessagesIsNoDelete() {
        start(PARENT, CHILD);
        for (String now : List.of("id=1 a=2", "id=3 a=2")) {
            events.add(fromAliyun(log.delete("p", "id=1 a=1"), "UPDATE_BEFOR", now));
            events.add(fromAliyun(
                    log.update("p", now, now).toBuilder().before(null).build(), "UPDATE_AFTER", now));
        }

        assertThat(childrenAfter()).containsExactly("{id=7, p=3}");
    }

    private static RowChange fromAliyun(RowChange change, String op, String number) {
        return change.toBuilder()
                .source(Source.builder()
                        .extras(Map.of("op", op, "sequenceId", number))
                        .build())
                .build();
    }

    @Test
    void aDrainBetweenTheHalvesOfAChangeOfKeyStopsAtTheSecond() {
        start(PARENT, CHILD);
        Source at = log.next();
        events.add(fromDebezium(log.delete("p", "id=1 a=1"), at, 0));
        Fold fold = fold(OnCascade.GIVE_STEPS);

        assertThatThrownBy(() -> fold.add(fromDebezium(log.insert("p", "id=2 a=1"), at, 0)))
                .hasMessageContaining("awaitsInsert");
    }

    @ParameterizedTest
    @CsvSource({
        "-0, +0, true",
        "+0, -0, true",
        "-0 +0 -1, +1, true",
        "-0 +0, -1 +1, false",
        "-0, -1, false",
        "+0, +1, false"
    })
    void aRestoredFoldStopsAtTheSecondHalfOfAChangeOfKey(String saved, String next, boolean stops) throws IOException {
        start(PARENT, CHILD);
        events.add(log.insert("p", "id=2 a=1"));
        Source at = log.next();
        // -0 is the delete of a statement's row 0, and +0 its insert.
        Function<String, Stream<RowChange>> halves =
                list -> Stream.of(list.split(" ", -1)).map(half -> {
                    int row = half.charAt(1) - '0';
                    RowChange change = half.startsWith("-")
                            ? log.delete("p", "id=" + (row + 1) + " a=1")
                            : log.insert("p", "id=" + (row + 11) + " a=1");
                    return fromDebezium(change, at, row);
                });
        halves.apply(saved).forEach(events::add);
        Fold fold = Fold.restore(fold(OnCascade.GIVE_STEPS).save()).onCascade(OnCascade.GIVE_STEPS);

        Throwable stop = catchThrowable(() -> halves.apply(next).forEach(fold::add));

        if (stops) {
            assertThat(stop).hasMessageContaining("a batch ended between them");
        } else {
            assertThat(stop).isNull();
        }
    }

    @Test
    void aCascadeAndAChildsRowThatArriveOutOfOrderStop() {
        start(PARENT, CHILD);
        RowChange early = log.insert("c", "id=8 p=1");
        RowChange delete = log.delete("p", "id=1 a=1");
        RowChange late = log.insert("c", "id=9 p=2");

        for (List<RowChange> arrivals : List.of(List.of(delete, early), List.of(late, delete))) {
            LatestState state = Events.stateOf(events);
            state.add(arrivals.get(0), 0);
            assertThatThrownBy(() -> state.add(arrivals.get(1), 1)).hasMessageContaining("out of order");
        }
    }

    /** The DDL comes through the partition 0 and the parent's change through 1, in the opposite order to the log's. */
    @ParameterizedTest
    @CsvSource({
        "DELETE, , true",
        "DELETE, id=2 a=1, false",
        "UPDATE, , false",
        "UPDATE, id=2 a=1, true",
        "UPDATE, id=1 a=2, false"
    })
    void aChangeAndTheDdlOfAForeignKeyThatActsOnItMustArriveInOrder(String on, String newRow, boolean stops)
            throws IOException {
        String add = "ALTER TABLE c ADD CONSTRAINT f FOREIGN KEY (p) REFERENCES P (ID) ON " + on + " CASCADE";
        Supplier<ChangeEvent> change =
                () -> newRow == null ? log.delete("p", "id=1 a=1") : log.update("p", "id=1 a=1", newRow);
        for (String sql : List.of(add, "ALTER TABLE c DROP FOREIGN KEY f")) {
            for (boolean isDdlFirst : List.of(true, false)) {
                events.clear();
                start(PARENT, "CREATE TABLE c (id INT PRIMARY KEY, p INT)", sql.equals(add) ? "COMMIT" : add);
                ChangeEvent late = isDdlFirst ? change.get() : log.ddl(sql);
                ChangeEvent early = isDdlFirst ? log.ddl(sql) : change.get();
                Fold saved = fold(OnCascade.GIVE_STEPS);
                saved.add(early, isDdlFirst ? 0 : 1);
                saved.drain();
                Fold fold = Fold.restore(saved.save()).onCascade(OnCascade.GIVE_STEPS);
                LatestState state = Events.stateOf(events);
                state.add(early, isDdlFirst ? 0 : 1);

                for (ObjIntConsumer<ChangeEvent> next : List.<ObjIntConsumer<ChangeEvent>>of(fold::add, state::add)) {
                    Throwable stop = catchThrowable(() -> next.accept(late, isDdlFirst ? 1 : 0));
                    if (stops) {
                        assertThat(stop).hasMessageContainingAll("Cannot follow d.c", "out of order with the DDL");
                    } else {
                        assertThat(stop).isNull();
                    }
                }
            }
        }
    }

    @Test
    void aDeleteFromBeforeItsChildWasCreatedCanArriveLate() {
        LatestState state = Events.stateOf(List.of(log.ddl(PARENT), log.insert("p", "id=1 a=1")));
        RowChange delete = log.delete("p", "id=1 a=1");
        state.add(log.ddl(CHILD), 0);
        state.add(delete, 1);

        assertThat(state.rows(Events.table("p"))).isEmpty();
    }

    @Test
    void aReplayInItsOwnPartitionPassesTheDropOfAForeignKey() {
        start(PARENT, CHILD);
        events.addAll(List.of(log.insert("p", "id=2 a=1"), log.insert("c", "id=8 p=2"), log.delete("p", "id=1 a=1")));
        events.add(log.ddl("ALTER TABLE c DROP FOREIGN KEY c_ibfk_1"));
        LatestState state = new LatestState();
        events.forEach(event -> state.add(event, 0));
        events.subList(2, events.size()).forEach(event -> state.add(event, 0));

        assertThat(state.rows(Events.table("c"))).map(row -> row.get("id")).containsExactly(8);
    }

    @Test
    void aReplayWithoutPositionsStopsBeforeItDeletesChildrenThatHaveMovedIn() {
        start(PARENT, CHILD);
        RowChange delete = log.delete("p", "id=2 a=1").toBuilder()
                .source(Source.builder().timeMillis(2000).build())
                .build();
        RowChange move = log.update("p", "id=1 a=1", "id=2 a=1").toBuilder()
                .source(Source.builder().timeMillis(3000).build())
                .build();

        assertThat(childrenAfter(delete, move)).containsExactly("{id=7, p=2}");
        assertThatThrownBy(() -> childrenAfter(delete)).hasMessageContaining("replayed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            p INT, CONSTRAINT f FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)             | 0
            p DECIMAL(9, 0) CONSTRAINT f REFERENCES d.p (id) ON DELETE CASCADE, b INT DEFAULT 0) | 0
            p INT REFERENCES p (id) ON DELETE CASCADE CHECK (pin IN ("1234")))                   | 0
            p INT, CHECK (pin IN (1234, 5)), FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE) | 0
            p INT REFERENCES p (id) ON DELETE CASCADE) COMMENT '1234' ENGINE=MyISAM              | 1
            """)
    void aForeignKeySurvivesTheOutlineThatHidesADefault(String rest, int childrenLeft) {
        String child = "CREATE TABLE c (id INT PRIMARY KEY, pin INT DEFAULT 1234, " + rest;
        SchemaChange cut =
                (SchemaChange) decode(child, Map.of("exclude-columns", "pin")).get(0);
        assertThat(cut.sql() + cut.source().extras()).doesNotContain("1234");
        Source mariaDb = cut.source().toBuilder().gtid("0-1-2").build();
        events.add(new SchemaChange(cut.type(), cut.table(), cut.sql(), mariaDb));
        start(PARENT);

        assertThat(childrenAfter(log.delete("p", "id=1 a=1"))).hasSize(childrenLeft);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MODIFY pin INT DEFAULT 1234, ADD FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE, DROP FOREIGN KEY f | 0
            DROP FOREIGN KEY f, ADD (b INT DEFAULT 1234, d INT), ALTER pin SET DEFAULT 1234                          | 1
            """)
    void anAlterThatIsCutStillAddsAndDropsForeignKeys(String clauses, int childrenLeft) {
        Map<String, String> hiding = Map.of("exclude-columns", "pin");
        String link = "CONSTRAINT f FOREIGN KEY (p) REFERENCES p (id) ON DELETE "
                + (childrenLeft > 0 ? "CASCADE" : "SET NULL");
        events.addAll(decode("CREATE TABLE c (id INT PRIMARY KEY, p INT, pin INT DEFAULT 1, " + link + ")", hiding));
        events.addAll(decode("ALTER TABLE c " + clauses, hiding));
        assertThat(events.get(1).source().extras().toString()).doesNotContain("1234");
        start(PARENT);

        assertThat(childrenAfter(log.delete("p", "id=1 a=1"))).hasSize(childrenLeft);
    }

    /** InnoDB goes by the constraints' names, so MariaDB sets NULL here and then finds no child to delete. */
    @Test
    void twoForeignKeysOnOneColumnApplyByTheirNames() {
        String link = " FOREIGN KEY (p) REFERENCES p (id) ON DELETE ";
        start(
                PARENT,
                "CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT z" + link + "CASCADE, CONSTRAINT a" + link
                        + "SET NULL)");

        assertThat(childrenAfter(log.delete("p", "id=1 a=1"))).containsExactly("{id=7, p=NULL}");
    }

    @Test
    void theStatementsOfACompressedTransactionAreNotPaired() {
        start(PARENT, CHILD);
        events.add(log.insert("p", "id=2 a=1"));
        Source at = log.next();

        assertThat(childrenAfter(
                        fromDebezium(log.insert("p", "id=5 a=1"), at, 0),
                        fromDebezium(log.insert("p", "id=6 a=1"), at, 1),
                        fromDebezium(log.delete("p", "id=5 a=1"), at, 0),
                        fromDebezium(log.delete("p", "id=1 a=1"), at, 0),
                        fromDebezium(log.delete("p", "id=2 a=1"), at, 1)))
                .isEmpty();
    }

    @Test
    void aFilterThatLeavesAParentOutStopsAState() {
        assertThatThrownBy(() -> Events.stateOf(decode(CHILD, Map.of("include-tables", "d\\.c"))))
                .hasMessageContainingAll("Cannot follow d.c", "the parent d.p", "include that table too");
        assertThat(Events.stateOf(decode(CHILD, Map.of("include-tables", "d\\.[cp]")))
                        .tables())
                .hasSize(1);
        assertThat(Events.stateOf(decode(CHILD.replace("CASCADE", "RESTRICT"), Map.of("exclude-tables", "d\\.p")))
                        .tables())
                .hasSize(1);
    }

    private static List<ChangeEvent> decode(String sql, Map<String, String> options) {
        String message = """
                {"type":"%s","isDdl":true,"database":"d","table":"c","sql":"%s"}""".formatted(sql.split(" ", 2)[0], sql.replace("\"", "\\\""));
        return Codecs.decoder("canal-json", options).decode(message.getBytes(UTF_8));
    }
}
