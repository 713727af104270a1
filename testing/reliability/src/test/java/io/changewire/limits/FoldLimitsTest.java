package io.changewire.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import io.changewire.tables.LatestState;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fold's work grows no faster than its input, and DDL past a limit is refused in a small heap. */
class FoldLimitsTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY, p INT)";

    static Stream<Named<IntFunction<Stream<ChangeEvent>>>> inputs() {
        return Stream.of(
                Named.of("columns", n -> ddl("CREATE TABLE t (" + list(n, "c%d INT") + ")")),
                Named.of("labels", n -> ddl(CREATE, "ALTER TABLE t ADD e ENUM(" + list(10 * n, "'%d'") + ")")),
                Named.of(
                        "clauses",
                        n -> Stream.concat(inserts(n, row -> "t"), ddl("ALTER TABLE t " + list(n, "ADD c%d INT")))),
                Named.of("tables", n -> inserts(5 * n, row -> "t" + row)),
                Named.of(
                        "cascades",
                        n -> Stream.of(
                                        ddl(CREATE, "CREATE TABLE c LIKE t"),
                                        ddl("ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE"),
                                        inserts(5 * n, row -> "c"),
                                        inserts(5 * n, row -> "t")
                                                .<ChangeEvent>map(insert -> RowChange.delete(((RowChange) insert).row())
                                                        .build()))
                                .flatMap(part -> part)));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void tenTimesTheInputAllocatesAboutTenTimesTheMemory(IntFunction<Stream<ChangeEvent>> input) {
        allocatedFor(input.apply(1).toList());

        assertThat(allocatedFor(input.apply(300).toList()))
                .isLessThan(20 * allocatedFor(input.apply(30).toList()));
    }

    private static long allocatedFor(List<ChangeEvent> events) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        LatestState state = new LatestState();
        events.forEach(state::add);
        assertThat(state.tables()).isNotEmpty();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    @Test
    @Tag("full")
    void everyLimitHoldsInAHeapOf128Megabytes() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FoldLimitsTest.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(jvm.getInputStream()).isEmpty();
        assertThat(jvm.waitFor()).isZero();
    }

    public static void main(String[] args) {
        refuse("ALTER TABLE t ADD c INT COMMENT '" + "x".repeat(10_000_000) + "'");
        refuse("DROP TABLE t" + ",t".repeat(2_000_000));
        refuse("ALTER TABLE t ADD c INT DEFAULT " + "(".repeat(2_000_000));
        refuse("ALTER TABLE t ADD c INT DEFAULT " + "CASE WHEN ".repeat(50_000));
        refuse("ALTER TABLE t " + list(40_000, "ADD c%d INT"));
        refuse("ALTER TABLE t " + list(10_000, "ADD c%d INT"));
    }

    private static void refuse(String sql) {
        LatestState state = new LatestState();
        assertThatThrownBy(() -> ddl(CREATE, sql).forEach(state::add))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining("limit");
    }

    private static String list(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(","));
    }

    private static Stream<ChangeEvent> ddl(String... statements) {
        return Stream.of(statements)
                .map(sql -> new SchemaChange(SchemaChange.Type.OTHER, TableId.of("d", "t"), sql, Source.UNKNOWN));
    }

    private static Stream<ChangeEvent> inserts(int count, IntFunction<String> table) {
        return IntStream.range(0, count).mapToObj(id -> {
            RowSchema schema = RowSchema.builder(TableId.of("d", table.apply(id)))
                    .key(List.of("id"))
                    .column("id", ColumnType.Kind.INT)
                    .column("p", ColumnType.Kind.INT)
                    .build();
            return RowChange.insert(
                            RowImage.builder(schema).set(0, id).set(1, id).build())
                    .build();
        });
    }
}
