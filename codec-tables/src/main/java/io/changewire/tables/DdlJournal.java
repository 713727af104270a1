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
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a statement that arrives again. Maxwell and Debezium send one for each of its tables, some producers send
 * it to every partition, and any may replay it. To swap two tables or columns twice would undo the swap.
 */
final class DdlJournal {
    private static final int CAPACITY = 512;

    /** By a statement's fingerprint, the number that it had when it was applied. */
    private final Map<Long, Long> numbers = new Recent<>(CAPACITY);

    private long count;

    // The partition that DDL comes through, and the latest time of any event in it.
    private int partition = Stamp.ONLY_PARTITION;
    private long latestTime;

    // The last statement, until a row follows it.
    private @Nullable Long last;

    /** The number of the statement that is being applied, or of the next. */
    long number() {
        return count;
    }

    void sawRow(Stamp stamp) {
        last = null;
        if (count > 0 && stamp.partition() == partition) {
            latestTime = Math.max(latestTime, LogOrder.millis(stamp.source()));
        }
    }

    /** What is left to apply of a statement: all of it if it is new, and otherwise nothing, or an error. */
    List<Clause> screen(SchemaChange event, Stamp stamp, List<Clause> clauses, Map<TableId, Table> tables) {
        long fingerprint = fingerprint(event);
        long time = LogOrder.millis(event.source());
        boolean wentBack = time != 0 && time < latestTime;
        latestTime = Math.max(latestTime, time);
        partition = stamp.partition();
        Long number = numbers.get(fingerprint);
        if (number == null) {
            return clauses;
        }
        List<Table> named = clauses.stream()
                .flatMap(clause -> clause.change() instanceof RenameTable rename
                        ? Stream.of(rename.table(), rename.to())
                        : Stream.of(clause.change().table()))
                .map(tables::get)
                .filter(Objects::nonNull)
                .toList();
        // A table that was created since is made anew by the replay, which must then change it again.
        List<Table> affected = named.stream()
                .filter(table -> table.history().createdAt() <= number)
                .toList();
        // Without a position, only the second tells a statement from a later one with the same text.
        boolean isSame = event.source().position().isPresent()
                || wentBack
                || Objects.equals(last, fingerprint)
                || clauses.stream().allMatch(clause -> isDone(clause.change(), tables));
        if (affected.isEmpty() || !isSame) {
            return clauses;
        }
        if (named.stream().anyMatch(table -> table.order().mayHaveReplayedRowsBefore(stamp, number))) {
            for (Clause clause : clauses) {
                // A replayed insert that omits a column has taken the default from after the statement.
                boolean mayChangeDefault = clause.change() instanceof ModifyColumn
                        && named.stream().anyMatch(Table::hasGivenDefaults);
                if (mayChangeDefault || !isDone(clause.change(), tables)) {
                    throw new FoldException(
                            clause.change().table(),
                            "rows were replayed from before a DDL statement that changed what they mean",
                            Alterations.REPLAY_CURE);
                }
            }
        }
        // A replay from a table's creation brings all of its rows again. Without a key or positions they count twice.
        Table table = affected.get(0);
        boolean startsAgain = (clauses.get(0).change() instanceof CreateTable
                        || clauses.get(0).change() instanceof CreateTableLike)
                && !clauses.get(0).conditional()
                && event.source().position().isEmpty()
                && table.structure().key().isEmpty()
                && table.order().hasRowsOnlyFrom(stamp.partition());
        return startsAgain
                ? List.of(Clause.of(new TruncateTable(table.structure().table())))
                : List.of();
    }

    /** Whether the table is as the change left it, and takes the rows from before the change as it took them then. */
    private static boolean isDone(TableChange change, Map<TableId, Table> tables) {
        Table table = tables.get(change.table());
        if (table == null) {
            return change instanceof DropTable;
        }
        TableStructure structure = table.structure();
        TableColumn column = change instanceof AddColumn add
                ? add.column()
                : change instanceof ModifyColumn modify && modify.place().equals(Place.UNSTATED)
                        ? modify.column()
                        : null;
        if (column != null) {
            int index = structure.indexOf(column.name());
            TableColumn now = index < 0 ? null : structure.columns().get(index);
            return now != null
                    && now.type().declared().equals(column.type().declared())
                    && now.type().nullable().equals(column.type().nullable())
                    && now.defaultKnown() == column.defaultKnown()
                    && Values.equal(now.defaultValue(), column.defaultValue());
        }
        return change instanceof CreateTable || change instanceof CreateTableLike;
    }

    void applied(SchemaChange event) {
        last = fingerprint(event);
        numbers.put(last, count++);
    }

    /** FNV-1a, which is the same in every JVM, as a saved fold needs. */
    private static long fingerprint(SchemaChange event) {
        Source source = event.source();
        String identity = Stamp.identity(source) + " " + event.sql();
        // Shards get the same statement in the same second, and the tables of a snapshot share a position.
        if (source.position().isEmpty() || event.sql().isEmpty()) {
            identity +=
                    " " + (event.sql().isEmpty() ? event.table() : event.table().database());
        }
        long hash = 0xcbf29ce484222325L;
        for (int at = 0; at < identity.length(); at++) {
            hash = (hash ^ identity.charAt(at)) * 0x100000001b3L;
        }
        return hash;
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
