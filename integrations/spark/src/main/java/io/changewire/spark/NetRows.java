package io.changewire.spark;

import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.sql.DeclaredColumns;
import io.changewire.tables.NetChange;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes the net changes of one step as blocks of Spark's binary rows, and reads such blocks. */
final class NetRows {
    private static final int BLOCK_BYTES = 1 << 20;
    private static final GenericArrayData NONE_ABSENT = new GenericArrayData(new Object[0]);

    private final TableStructure structure;
    private final Consumer<byte[]> blocks;
    private final ValueReaders.ValueReader[] readers;
    private final int[] key;
    private final UnsafeProjection projection;
    private final Map<NetChange.Kind, UTF8String> ops = new EnumMap<>(NetChange.Kind.class);
    private final Set<String> absent = new TreeSet<>();
    private final Set<String> absentInNewRows = new TreeSet<>();
    private ByteBuffer block = ByteBuffer.allocate(0);

    NetRows(TableStructure structure, Consumer<byte[]> blocks) {
        this.structure = structure;
        this.blocks = blocks;
        StructType columns = SparkTypes.of(structure);
        ValueReaders factory = new ValueReaders(DeclaredColumns.Missing.ERROR, ValueReaders.NANOS_DIGITS);
        readers = Stream.of(columns.fields())
                .map(field -> factory.of(field.dataType()))
                .toArray(ValueReaders.ValueReader[]::new);
        key = structure.key().stream().mapToInt(structure::indexOf).toArray();
        projection = UnsafeProjection.create(typeOf(columns, structure.key()));
    }

    /** The columns of {@link TableStep#rows()}. */
    static StructType typeOf(StructType columns, List<String> key) {
        StructType type = new StructType().add("op", DataTypes.StringType, false);
        if (key.isEmpty()) {
            type = type.add("copies", DataTypes.LongType, false);
        } else {
            StructType keyType = new StructType();
            for (String name : key) {
                keyType = keyType.add(columns.apply(name));
            }
            type = type.add("key", keyType, false);
        }
        return type.add("row", columns).add("absent", DataTypes.createArrayType(DataTypes.StringType, false), false);
    }

    Tally write(List<NetChange> changes) {
        long bytes = 0;
        Set<NetChange.Kind> kinds = EnumSet.noneOf(NetChange.Kind.class);
        for (NetChange change : changes) {
            UnsafeRow row = projection.apply(convert(change));
            int size = row.getSizeInBytes();
            if (block.remaining() < Long.BYTES + size) {
                flush();
                long expected = Math.min(BLOCK_BYTES, 2L * changes.size() * (Long.BYTES + size));
                block = ByteBuffer.allocate((int) Math.max(expected, Long.BYTES + size));
            }
            // A long for the length keeps each row aligned.
            block.putLong(size);
            row.writeTo(block);
            bytes += size;
            kinds.add(change.kind());
        }
        flush();
        return new Tally(changes.size(), bytes, kinds, absent, absentInNewRows);
    }

    private void flush() {
        if (block.position() > 0) {
            blocks.accept(Arrays.copyOf(block.array(), block.position()));
        }
    }

    private InternalRow convert(NetChange change) {
        RowImage row = change.row();
        boolean deletes = change.kind() == NetChange.Kind.DELETE;
        Object[] values = new Object[4];
        values[0] = ops.computeIfAbsent(change.kind(), Texts::spell);
        values[1] = key.length == 0 ? (Object) change.count() : keyOf(change.from() == null ? row : change.from());
        values[3] = deletes || change.isWhole() ? NONE_ABSENT : absentIn(change);
        if (!deletes) {
            Object[] cells = new Object[readers.length];
            for (int column = 0; column < cells.length; column++) {
                cells[column] = read(row, column);
            }
            values[2] = new GenericInternalRow(cells);
        }
        return new GenericInternalRow(values);
    }

    private InternalRow keyOf(RowImage row) {
        Object[] cells = new Object[key.length];
        for (int at = 0; at < cells.length; at++) {
            cells[at] = read(row, key[at]);
        }
        return new GenericInternalRow(cells);
    }

    private @Nullable Object read(RowImage row, int column) {
        return !row.isPresent(column) || row.isNull(column) ? null : readers[column].read(row, column);
    }

    private GenericArrayData absentIn(NetChange change) {
        List<UTF8String> names = new ArrayList<>();
        for (int column = 0; column < readers.length; column++) {
            if (!change.row().isPresent(column)) {
                String name = structure.columns().get(column).name();
                names.add(UTF8String.fromString(name));
                absent.add(name);
                if (change.kind() == NetChange.Kind.PUT) {
                    absentInNewRows.add(name);
                }
            }
        }
        return new GenericArrayData(names.toArray());
    }

    /** One net change, whose row is a column's default. As SQL text, a value would depend on the session's settings. */
    static Dataset<Row> defaultOf(SparkSession spark, TableId table, TableColumn column) {
        TableStructure alone = new TableStructure(table, List.of(column), List.of(), true);
        RowImage row =
                RowImage.builder(alone.toSchema()).set(0, column.defaultValue()).build();
        List<byte[]> blocks = new ArrayList<>();
        Tally tally = new NetRows(alone, blocks::add)
                .write(List.of(new NetChange(NetChange.Kind.ADD, row, null, 1, Source.UNKNOWN)));
        return StepRelation.rowsOf(
                spark,
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(blocks, 1),
                typeOf(SparkTypes.of(alone), List.of()),
                tally.bytes);
    }

    /** The rows of a block. They point into it. */
    static Iterator<InternalRow> read(byte[] bytes) {
        ByteBuffer block = ByteBuffer.wrap(bytes);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return block.hasRemaining();
            }

            @Override
            public InternalRow next() {
                int size = (int) block.getLong();
                UnsafeRow row = new UnsafeRow(4);
                row.pointTo(bytes, (long) Platform.BYTE_ARRAY_OFFSET + block.position(), size);
                block.position(block.position() + size);
                return row;
            }
        };
    }

    /**
     * What a step's rows hold.
     *
     * @param absent the columns that some row lacks
     * @param absentInNewRows those that a {@code put} lacks, so that no stored row has their values
     */
    record Tally(long count, long bytes, Set<NetChange.Kind> kinds, Set<String> absent, Set<String> absentInNewRows)
            implements Serializable {
        static final Tally NONE = new Tally(0, 0, Set.of(), Set.of(), Set.of());
    }
}
