package io.changewire.tables;

import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import io.changewire.internal.value.Values;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.ddl.Clause;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a statement that arrives again. Maxwell and Debezium send one for each of its tables, some producers send
 * it to every partition, and any may replay it. To swap two tables or columns twice would undo the swap.
 */
final class SeenStatements {
    private static final int CAPACITY = 512;

    /** By a statement's fingerprint, the number that it had when it was applied. */
    private final Map<Long, Long> numbers = new RecentMap<>(CAPACITY);

    private long count;

    // The partition that DDL comes through, and the latest time of any event in it.
    private int partition = Delivery.ONLY_PARTITION;
    private long latestTime;

    // The last statement, until a row follows it.
    private @Nullable Long last;

    /** The number of the statement that is being applied, or of the next. */
    long number() {
        return count;
    }

    void sawRow(Delivery delivery) {
        last = null;
        if (count > 0 && delivery.partition() == partition) {
            latestTime = Math.max(latestTime, LogOrder.millis(delivery.source()));
        }
    }

    /** Whether a statement with this text and place has been applied before. */
    boolean knows(SchemaChange event) {
        return numbers.containsKey(fingerprint(event));
    }

    /**
     * Null if a statement is to be applied. For a replay, what to apply in its place, which is mostly nothing.
     *
     * @param child the table whose foreign keys the statement changes, if any
     * @throws FoldException if the replay has brought rows that the statement gave another meaning
     */
    @Nullable
    List<Clause> screen(
            SchemaChange event, Delivery delivery, List<Clause> clauses, @Nullable TableId child, KnownTables tables) {
        long fingerprint = fingerprint(event);
        long time = LogOrder.millis(event.source());
        boolean wentBack = time != 0 && time < latestTime;
        latestTime = Math.max(latestTime, time);
        partition = delivery.partition();
        Long number = numbers.get(fingerprint);
        if (number == null) {
            return null;
        }
        List<Table> named = Stream.concat(
                        Stream.ofNullable(child),
                        clauses.stream()
                                .flatMap(clause -> clause.change() instanceof RenameTable rename
                                        ? Stream.of(rename.table(), rename.to())
                                        : Stream.of(clause.change().table())))
                .map(tables::get)
                .filter(Objects::nonNull)
                .toList();
        // A table that was created since is made anew by the replay, which must then change it again.
        List<Table> affected = named.stream()
                .filter(table -> table.history.createdAt <= number)
                .toList();
        // Without a position, only the second tells a statement from a later one with the same text.
        boolean isSame = event.source().position().isPresent()
                || wentBack
                || Objects.equals(last, fingerprint)
                || (!clauses.isEmpty() && clauses.stream().allMatch(clause -> isDone(clause.change(), tables)));
        if (!isSame || (affected.isEmpty() && (child == null || !clauses.isEmpty() || !named.isEmpty()))) {
            return null;
        }
        if (named.stream().anyMatch(table -> table.order.mayHaveReplayedRowsBefore(delivery, number))) {
            for (Clause clause : clauses) {
                // A replayed insert that omits a column has taken the default from after the statement.
                boolean mayChangeDefault = clause.change() instanceof ModifyColumn
                        && named.stream().anyMatch(Table::hasGivenDefaults);
                if (mayChangeDefault || !isDone(clause.change(), tables)) {
                    throw new FoldException(
                            clause.change().table(),
                            "rows were replayed from before a DDL statement that changed what they mean",
                            FoldException.REPLAY_CURE);
                }
            }
        }
        if (clauses.isEmpty()) {
            return clauses;
        }
        List<Clause> drops = new ArrayList<>();
        for (Clause clause : clauses) {
            Table twin = clause.change() instanceof RenameTable
                    ? tables.get(clause.change().table())
                    : null;
            if (twin != null && twin.history.wasCreatedByReplay() && twin.history.createdAt > number) {
                drops.add(dropTwin(twin, clauses));
            }
        }
        if (!drops.isEmpty()) {
            return drops;
        }
        // A replay from a table's creation brings all of its rows again. Without a key or positions they count twice.
        Table table = affected.get(0);
        boolean startsAgain = creates(clauses.get(0).change())
                && !clauses.get(0).conditional()
                && event.source().position().isEmpty()
                && table.structure().key().isEmpty()
                && table.order.hasRowsOnlyFrom(delivery.partition());
        return startsAgain ? List.of(Clause.of(new TruncateTable(table.id()))) : List.of();
    }

    /** A replay has created a table again, under the name that a rename had taken from it. */
    private static Clause dropTwin(Table twin, List<Clause> renames) {
        boolean isSwapped = renames.stream()
                .anyMatch(clause -> clause.change() instanceof RenameTable rename
                        && rename.to().equals(twin.id()));
        if (twin.history.hasRows() || isSwapped) {
            throw new FoldException(
                    twin.id(), "the table's creation was replayed after it was renamed", FoldException.REPLAY_CURE);
        }
        return Clause.of(new DropTable(twin.id()));
    }

    /** Whether the table is as the change left it, and takes the rows from before the change as it took them then. */
    private static boolean isDone(TableChange change, KnownTables tables) {
        Table table = tables.get(change.table());
        if (table == null) {
            return change instanceof DropTable;
        }
        if (change instanceof ModifyColumn modify) {
            return modify.place().equals(Place.UNSTATED) && has(table, modify.column());
        }
        return change instanceof AddColumn add ? has(table, add.column()) : creates(change);
    }

    private static boolean has(Table table, TableColumn column) {
        TableColumn now = table.structure().find(column.name());
        return now != null
                && now.type().declared().equals(column.type().declared())
                && now.type().nullable().equals(column.type().nullable())
                && now.defaultKnown() == column.defaultKnown()
                && Values.equal(now.defaultValue(), column.defaultValue());
    }

    private static boolean creates(TableChange change) {
        return change instanceof CreateTable || change instanceof CreateTableLike;
    }

    void applied(SchemaChange event) {
        last = fingerprint(event);
        numbers.put(last, count++);
    }

    private static long fingerprint(SchemaChange event) {
        Source source = event.source();
        String identity = Fingerprints.originOf(source) + " " + event.sql();
        // Shards get the same statement in the same second, and the tables of a snapshot share a position.
        if (source.position().isEmpty() || event.sql().isEmpty()) {
            identity +=
                    " " + (event.sql().isEmpty() ? event.table() : event.table().database());
        }
        return Fingerprints.of(identity);
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(count);
        out.writeInt(numbers.size());
        for (Map.Entry<Long, Long> entry : numbers.entrySet()) {
            out.writeLong(entry.getKey());
            out.writeLong(entry.getValue());
        }
    }

    void read(DataInput in) throws IOException {
        // A fold can be restored from the parts of several.
        count = Math.max(count, in.readLong());
        for (int left = in.readInt(); left > 0; left--) {
            numbers.merge(in.readLong(), in.readLong(), Math::max);
        }
    }
}
