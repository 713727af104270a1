package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.TableId;
import io.changewire.tables.RandomHistory.Style;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random foreign keys, changes and DDL on a real MariaDB. Both uses of the fold must end with its tables. */
class RandomCascadesTest {
    @ParameterizedTest
    @EnumSource
    void unloggedCascadesAreApplied(Style style) throws IOException, SQLException {
        check(style, 0, 4);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void soAreManyMore(Style style) throws IOException, SQLException {
        check(style, 4, 50);
    }

    private static void check(Style style, int firstSeed, int lastSeed) throws IOException, SQLException {
        try (Database database = Server.MARIADB.newDatabase()) {
            for (int seed = firstSeed; seed < lastSeed; seed++) {
                Random random = new Random(seed);
                boolean hasDdl = seed % 2 == 0;
                List<ChangeEvent> events = new LinkedHistory(database, random, style).run(200, hasDdl);
                for (int round = 0; round < 6; round++) {
                    List<ChangeEvent> delivered = round == 0 ? events : RandomHistoriesTest.replayed(events, random);
                    boolean mayStop = round > 0 && hasDdl;
                    try {
                        LatestState state = Events.stateOf(delivered);
                        assertHasTables(database, table -> Texts.of(state, table));
                        // Only a state knows the old value of a referenced column that a minimal image lacks.
                        mayStop |= style == Style.MINIMAL;
                        assertHasTables(database, copyOf(delivered, random, round == 0)::rows);
                    } catch (FoldException | AssertionError e) {
                        if (!(mayStop && e instanceof FoldException)) {
                            throw new AssertionError("seed " + seed + " round " + round + ": " + e.getMessage(), e);
                        }
                    }
                }
            }
        }
    }

    private static Copy copyOf(List<ChangeEvent> events, Random random, boolean restarts) throws IOException {
        Fold fold = new Fold().onCascade(Fold.OnCascade.GIVE_STEPS);
        Copy copy = new Copy();
        for (ChangeEvent event : events) {
            fold.add(event);
            if (random.nextInt(8) == 0 && !fold.awaitsInsert()) {
                copy.apply(fold.drain());
                fold = restarts ? Fold.restore(fold.save()).onCascade(Fold.OnCascade.GIVE_STEPS) : fold;
            }
        }
        copy.apply(fold.drain());
        return copy;
    }

    private static void assertHasTables(Database database, Function<TableId, List<Map<String, String>>> ours) {
        for (String table : database.tables()) {
            assertThat(ours.apply(Events.table(table)))
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(database.rows(table));
        }
    }
}
