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
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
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

    // The three words are equally long, and in the order of Operation's constants.
    private static final byte[] OPERATIONS = "insertupdatedelete".getBytes(US_ASCII);
    private static final int OPERATION_LENGTH = 6;

    /** Appends the change that the stage took last. */
    private interface Writer {
        void append(RowChange change, Place place, Stage stage);
    }

    final String prefix;
    final List<ColumnBuffer> all = new ArrayList<>();
    /** Those whose values go through the stage, as its further columns. */
    final List<ColumnBuffer> staged = new ArrayList<>();

    private final RowSchema schema;
    private final ColumnTypes types;
    private final List<Writer> optional = new ArrayList<>();
    private final @Nullable Log log;

    OwnColumns(RowSchema schema, Layout layout, ColumnTypes types) {
        this.schema = schema;
        this.types = types;
        prefix = freePrefix(schema);
        log = layout.parts().contains(Layout.Part.CHANGE) ? new Log() : null;
        if (layout.parts().contains(Layout.Part.OFFSETS)) {
            addOffsets();
        }
        if (layout.parts().contains(Layout.Part.SOURCE)) {
            addSourceFacts();
        }
        if (layout.beforeImages().test(schema) && schema.size() > 0) {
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
                .filter(prefix -> NAMES.stream().noneMatch(name -> taken.contains(prefix + name)))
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
        int partitions = stage(add("partition", Kind.INT, true));
        int offsets = stage(add("offset", Kind.LONG, true));
        optional.add((change, place, stage) -> {
            stage.setFurther(partitions, place.partition < 0 ? CellReader.NO_LONG : place.partition);
            stage.setFurther(offsets, place.offset < 0 ? CellReader.NO_LONG : place.offset);
        });
    }

    private int stage(ColumnBuffer column) {
        staged.add(column);
        return staged.size() - 1;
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
        optional.add((change, place, stage) -> snapshots.append(change.isSnapshot()));
    }

    private void addFact(String name, Kind kind, Function<Source, @Nullable Object> fact) {
        ColumnBuffer column = add(name, kind, true);
        optional.add((change, place, stage) -> column.append(fact.apply(change.source())));
    }

    private void addBeforeImage() {
        NestedColumns.Records images = add(types.part(prefix + "before", schema, schema.columns()));
        ColumnBuffer absent = add("before_absent", Kind.SET, false);
        optional.add((change, place, stage) -> {
            RowImage before = oldRowOfUpdate(change);
            if (before != null) {
                images.padTo(stage.size() - 1);
                if (images.putRow(CellRow.of(before))) {
                    markAbsent(absent, before, stage.size() - 1);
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
        List<String> names = new ArrayList<>();
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                names.add(row.schema().column(column).name());
            }
        }
        return names;
    }

    boolean marksAbsent() {
        return log != null;
    }

    /** Appends the change that the stage took last. */
    void append(RowChange change, Place place, Stage stage, boolean anyAbsent) {
        if (log != null) {
            log.append(change, place, stage, anyAbsent);
        }
        for (int writer = 0; writer < optional.size(); writer++) {
            optional.get(writer).append(change, place, stage);
        }
    }

    /** The columns that every change log has. */
    private final class Log {
        private final int operations = stage(((BytesColumn) add("op", Kind.TEXT, false)).takingSpansOf(OPERATIONS));
        private final int sequences = stage(add("seq", Kind.LONG, false));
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

        @SuppressWarnings("EnumOrdinal") // It only picks a word.
        void append(RowChange change, Place place, Stage stage, boolean anyAbsent) {
            stage.setFurther(operations, Cells.span(change.operation().ordinal() * OPERATION_LENGTH, OPERATION_LENGTH));
            stage.setFurther(sequences, place.sequence);
            int index = stage.size() - 1;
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
            keys.putColumns(key, column -> before.isPresent(column) ? before : change.row());
        }
    }
}
