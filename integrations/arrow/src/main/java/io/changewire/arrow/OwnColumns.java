package io.changewire.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.changewire.BinlogPosition;
import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.internal.cell.CellRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that come before the table's: what kind of change a row is, and where it came from. */
final class OwnColumns {
    // All of them, so that the prefix does not depend on which a user asks for.
    private static final List<String> NAMES = List.of(
            "op",
            "seq",
            "absent",
            "old_key",
            "partition",
            "offset",
            "time",
            "capture_time",
            "log_file",
            "log_offset",
            "server_id",
            "gtid",
            "snapshot",
            "before",
            "before_absent");

    private static final byte[][] OPERATIONS = Stream.of(Operation.values())
            .map(operation -> operation.name().toLowerCase(Locale.ROOT).getBytes(US_ASCII))
            .toArray(byte[][]::new);

    /** Appends one change of a run, which is to be the batch's row at {@code index}. */
    private interface Writer {
        void append(Run run, int change, int index);
    }

    final String prefix;
    final List<ColumnBuffer> all = new ArrayList<>();

    private final RowSchema schema;
    private final ColumnTypes types;
    private final List<Writer> optional = new ArrayList<>();
    private final @Nullable Change change;

    OwnColumns(RowSchema schema, Layout layout, ColumnTypes types) {
        this.schema = schema;
        this.types = types;
        prefix = freePrefix(schema);
        change = layout.parts().contains(Layout.Part.CHANGE) ? new Change() : null;
        if (layout.parts().contains(Layout.Part.OFFSETS)) {
            addOffsets();
        }
        if (layout.parts().contains(Layout.Part.SOURCE)) {
            addSourceFacts();
        }
        if (layout.parts().contains(Layout.Part.BEFORE) && schema.size() > 0) {
            addBeforeImage();
        }
    }

    /** Many readers of Arrow and Parquet ignore a name's case. */
    private static String freePrefix(RowSchema schema) {
        Set<String> taken = schema.columns().stream()
                .map(Column::name)
                .filter(name -> name.startsWith("_"))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return Stream.iterate("_", prefix -> prefix + "_")
                .filter(prefix -> taken.isEmpty() || NAMES.stream().noneMatch(name -> taken.contains(prefix + name)))
                .findFirst()
                .orElseThrow();
    }

    private ColumnBuffer add(String name, Kind kind, boolean nullable) {
        return add(types.of(prefix + name, ColumnType.of(kind), nullable));
    }

    private <C extends ColumnBuffer> C add(C column) {
        all.add(column);
        return column;
    }

    private void addOffsets() {
        ColumnBuffer partitions = add("partition", Kind.INT, true);
        ColumnBuffer offsets = add("offset", Kind.LONG, true);
        optional.add((run, i, index) -> {
            partitions.append(run.partition < 0 ? null : run.partition);
            offsets.append(run.offset < 0 ? null : run.offset);
        });
    }

    private void addSourceFacts() {
        addFact("time", Kind.TIMESTAMP, source -> source.time().orElse(null));
        addFact("capture_time", Kind.TIMESTAMP, source -> source.captureTime().orElse(null));
        addFact(
                "log_file",
                Kind.TEXT,
                source -> source.position().map(BinlogPosition::file).orElse(null));
        addFact(
                "log_offset",
                Kind.LONG,
                source -> source.position().map(BinlogPosition::offset).orElse(null));
        addFact(
                "server_id",
                Kind.LONG,
                source -> source.serverId().isPresent() ? source.serverId().getAsLong() : null);
        addFact("gtid", Kind.TEXT, source -> source.gtid().orElse(null));
        ColumnBuffer snapshots = add("snapshot", Kind.BOOLEAN, false);
        optional.add((run, i, index) -> snapshots.append(run.changes[i].isSnapshot()));
    }

    private void addFact(String name, Kind kind, Function<Source, @Nullable Object> fact) {
        ColumnBuffer column = add(name, kind, true);
        optional.add((run, i, index) -> column.append(fact.apply(run.changes[i].source())));
    }

    private void addBeforeImage() {
        NestedColumns.Records images = add(types.part(prefix + "before", schema, schema.columns()));
        ColumnBuffer absent = add("before_absent", Kind.SET, false);
        optional.add((run, i, index) -> {
            RowImage before = oldRowOfUpdate(run.changes[i]);
            if (before != null) {
                images.padTo(index);
                if (images.putRow(CellRow.of(before))) {
                    markAbsent(absent, before, index);
                }
            }
        });
    }

    private static @Nullable RowImage oldRowOfUpdate(RowChange change) {
        return change.operation() == Operation.UPDATE ? change.before() : null;
    }

    private static void markAbsent(ColumnBuffer absent, RowImage row, int index) {
        absent.padTo(index);
        absent.put(absentIn(row));
    }

    static List<String> absentIn(RowImage row) {
        return IntStream.range(0, row.size())
                .filter(column -> !row.isPresent(column))
                .mapToObj(column -> row.schema().column(column).name())
                .toList();
    }

    boolean marksAbsent() {
        return change != null;
    }

    /** Appends a run whose first change is to be the batch's row at {@code first}. */
    void append(Run run, int first, boolean anyAbsent) {
        for (int i = 0; i < run.size; i++) {
            if (change != null) {
                change.append(run, i, first + i, anyAbsent);
            }
            for (int writer = 0; writer < optional.size(); writer++) {
                optional.get(writer).append(run, i, first + i);
            }
        }
    }

    /** The columns that every change log has. */
    private final class Change {
        private final BytesColumn operations = (BytesColumn) add("op", Kind.TEXT, false);
        private final FixedColumn sequences = (FixedColumn) add("seq", Kind.LONG, false);
        private final ColumnBuffer absent = add("absent", Kind.SET, false);
        private final int[] key =
                schema.keyColumns().stream().mapToInt(schema::indexOf).toArray();
        private final NestedColumns.@Nullable Records oldKeys =
                key.length == 0 || Arrays.stream(key).anyMatch(column -> column < 0)
                        ? null
                        : add(types.part(
                                prefix + "old_key",
                                schema,
                                Arrays.stream(key).mapToObj(schema::column).toList()));

        void append(Run run, int i, int index, boolean anyAbsent) {
            RowChange change = run.changes[i];
            operations.putBytes(OPERATIONS[change.operation().ordinal()]);
            sequences.values.putLong(run.sequences[i]);
            if (anyAbsent) {
                markAbsent(absent, change.row(), index);
            }
            RowImage before = oldKeys == null ? null : oldRowOfUpdate(change);
            if (before != null && needsOldKey(change, before)) {
                appendOldKey(change, before, index);
            }
        }

        /** A minimal after-image leaves out a key that did not change, and then only the old key tells which row it is. */
        private boolean needsOldKey(RowChange change, RowImage before) {
            boolean differs = false;
            for (int column : key) {
                boolean isInRow = change.row().isPresent(column);
                if (before.isPresent(column)) {
                    differs |= !isInRow || change.isChanged(column);
                } else if (!isInRow) {
                    return false;
                }
            }
            return differs;
        }

        private void appendOldKey(RowChange change, RowImage before, int index) {
            NestedColumns.Records keys = requireNonNull(oldKeys);
            keys.padTo(index);
            for (int part = 0; part < key.length; part++) {
                keys.putField(part, CellRow.of(before.isPresent(key[part]) ? before : change.row()), key[part]);
            }
            keys.size++;
        }
    }
}
