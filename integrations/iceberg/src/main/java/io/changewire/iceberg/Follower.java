package io.changewire.iceberg;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.flink.ChangeTypes;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import io.changewire.tables.UpsertState;
import io.changewire.tables.Upserts;
import java.io.IOException;
import java.io.Serial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link Upserts} before the generator, which Iceberg gives neither state nor notice of checkpoints. For each row
 * to put or delete it emits the number of checkpoints so far, an empty row whose schema is the table's structure, and
 * the change.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
final class Follower
        extends RichFlatMapFunction<Tuple3<Integer, Integer, ChangeEvent>, Tuple3<Long, RowChange, RowChange>>
        implements CheckpointedFunction, Upserts.Target {
    static final TypeInformation<Tuple3<Long, RowChange, RowChange>> OUTPUT =
            Types.TUPLE(Types.LONG, ChangeTypes.ROW_CHANGE, ChangeTypes.ROW_CHANGE);

    @Serial
    private static final long serialVersionUID = 1;

    private final IcebergTables settings;
    private transient TableCatalog catalog;
    private transient UpsertState known;
    private transient TargetRules rules;
    private transient Upserts upserts;
    /** By child, the foreign keys whose parents are still to be looked for. It is null after a statement. */
    private transient @Nullable Map<TableId, List<ForeignKey>> unchecked;

    private transient ListState<byte[]> savedTables;
    private transient Map<TableId, Heading> headings;
    private transient Collector<Tuple3<Long, RowChange, RowChange>> out;
    private transient int subtask;
    private transient int subtasks;
    private transient long checkpoints;

    Follower(IcebergTables settings) {
        this.settings = settings;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        savedTables = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>(
                        "changewire-tables", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        TaskInfo task = getRuntimeContext().getTaskInfo();
        start(savedTables.get(), task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    }

    /** The set-up that needs no job, which the benchmarks call too. */
    void start(Iterable<byte[]> tables, int index, int parallelism) throws IOException {
        subtask = index;
        subtasks = parallelism;
        catalog = new TableCatalog(settings);
        headings = new HashMap<>();
        known = UpsertState.restore(tables, subtask, subtasks, UpsertState.Statements.REACH_ALL);
        rules = new TargetRules(settings.options);
        upserts = new Upserts(known, rules, this);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        savedTables.update(List.of(known.save()));
        checkpoints++;
    }

    @Override
    public void flatMap(
            Tuple3<Integer, Integer, ChangeEvent> routed, Collector<Tuple3<Long, RowChange, RowChange>> collector) {
        int group = routed.f0;
        int partition = routed.f1;
        ChangeEvent event = routed.f2;
        // Each of this subtask's groups brings a copy of a statement, and one of them has the subtask's number.
        if (event instanceof RowChange || group == subtask) {
            out = collector;
            upserts.add(event, partition);
            if (event instanceof RowChange row) {
                checkParents(row.table());
            } else {
                unchecked = null;
            }
        }
    }

    /** The source's filter of tables is not known here, but a parent that the job reads has a table or DDL. */
    private void checkParents(TableId child) {
        if (unchecked == null) {
            unchecked = new HashMap<>(
                    known.keysWithoutParents().stream().collect(Collectors.groupingBy(ForeignKey::table)));
        }
        for (ForeignKey key : Objects.requireNonNullElse(unchecked.remove(child), List.<ForeignKey>of())) {
            if (!headings.containsKey(key.parent()) && !catalog.exists(key.parent())) {
                rules.requireParentIgnored(key);
            }
        }
    }

    @Override
    public void put(TableStructure table, RowImage row) {
        out.collect(Tuple3.of(checkpoints, heading(table), RowChange.insert(row).build()));
    }

    @Override
    public void delete(TableStructure table, RowImage row) {
        out.collect(Tuple3.of(checkpoints, heading(table), RowChange.delete(row).build()));
    }

    @SuppressWarnings("ReferenceEquality") // A fold keeps one instance until the table changes.
    private RowChange heading(TableStructure table) {
        Heading heading = headings.get(table.table());
        if (heading == null || heading.table != table) {
            RowImage empty = RowImage.builder(table.toSchema()).build();
            heading = new Heading(table, RowChange.insert(empty).build());
            headings.put(table.table(), heading);
        }
        return heading.row;
    }

    @Override
    public boolean mayHaveRows(TableId table, boolean created) {
        return table.name().isEmpty()
                ? catalog.hasRowsOfDatabase(table)
                : !isWrittenElsewhere(table) && !storedColumns(table).isEmpty();
    }

    @Override
    public boolean isWrittenElsewhere(TableId table) {
        return Router.subtask(Router.group(catalog.nameOf(table)), subtasks) != subtask;
    }

    @Override
    public List<String> storedColumns(TableId table) {
        return catalog.columnsWithRows(table);
    }

    @Override
    public void close() throws IOException {
        if (catalog != null) {
            catalog.close();
        }
    }

    /** The empty row that takes a structure to the generator, in a form that Flink can serialize. */
    private record Heading(TableStructure table, RowChange row) {}
}
