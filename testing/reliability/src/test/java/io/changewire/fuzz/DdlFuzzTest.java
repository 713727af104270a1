package io.changewire.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.tables.Fold;
import io.changewire.tables.FoldException;
import io.changewire.tables.LatestState;
import io.changewire.tables.TableStructure;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text as DDL gives tables that can be read and saved, or a {@link FoldException}. */
class DdlFuzzTest {
    /** Only a search needs them all, since codec-tables runs each against a database. */
    static Stream<byte[]> statements() throws IOException {
        return Files.readAllLines(TestData.root().resolve("codec-tables/src/test/resources/statements.sql")).stream()
                .limit(System.getenv("JAZZER_FUZZ") == null ? 3 : Long.MAX_VALUE)
                .map(line -> line.getBytes(UTF_8));
    }

    @MethodSource("statements")
    @FuzzTest
    void ddl(byte[] input) throws IOException {
        if (input != null) {
            check(new String(input, UTF_8), TableId.of("d", "t"));
            check(new String(input, UTF_8), new TableId("d", "s", "t"));
        }
    }

    private static void check(String statements, TableId table) throws IOException {
        RowSchema schema = RowSchema.builder(table)
                .key(List.of("id"))
                .column("id", ColumnType.Kind.INT)
                .column("a", ColumnType.Kind.INT)
                .column("b", ColumnType.Kind.TEXT)
                .build();
        RowImage row = RowImage.builder(schema).set(0, 1).set(1, 1).set(2, "12").build();
        List<ChangeEvent> events = new ArrayList<>(List.of(
                ddl("CREATE TABLE t (id INT PRIMARY KEY, a INT, b VARCHAR(10))", table),
                RowChange.insert(row).build()));
        Stream.of(statements.split(" ;; ", -1)).forEach(sql -> events.add(ddl(sql, table)));
        events.add(RowChange.delete(row).build());
        LatestState state = new LatestState();
        Fold fold = new Fold().onCascade(Fold.OnCascade.GIVE_STEPS);
        try {
            for (ChangeEvent event : events) {
                state.add(event);
                fold.add(event);
                for (TableStructure known : state.tables()) {
                    assertThat(state.rowsAsTold(known.table()))
                            .allSatisfy(held -> assertThat(held.size())
                                    .isEqualTo(known.columns().size()));
                }
            }
        } catch (FoldException e) {
            // The fold must still be whole.
        }
        fold.drain();
        Fold restored = Fold.restore(fold.save());
        assertThat(restored.tables()).isEqualTo(fold.tables());
        assertThat(restored.foreignKeys()).isEqualTo(fold.foreignKeys());
    }

    private static SchemaChange ddl(String sql, TableId table) {
        return new SchemaChange(SchemaChange.Type.OTHER, table, sql, Source.UNKNOWN);
    }
}
