package io.changewire.iceberg;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.flink.ChangeTypes;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import io.changewire.tables.UpsertState;
import io.changewire.tables.Upserts;
import java.io.IOException;
import java.io.Serial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private transient Upserts upserts;
    private transient ListState<byte[]> state;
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
        subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        subtasks = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        catalog = new TableCatalog(settings);
        headings = new HashMap<>();
        state = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>(
                        "changewire-tables", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        known = UpsertState.restore(state.get(), subtask, subtasks, UpsertState.Statements.REACH_ALL);
        upserts = new Upserts(known, new TargetRules(settings.options), this);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        state.update(List.of(known.save()));
        checkpoints++;
    }

    @Override
    public void flatMap(
            Tuple3<Integer, Integer, ChangeEvent> routed, Collector<Tuple3<Long, RowChange, RowChange>> collector) {
        // Several groups' copies of a statement come here.
        if (routed.f2 instanceof RowChange || routed.f0 == subtask) {
            out = collector;
            upserts.add(routed.f2, routed.f1);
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
                : Router.subtask(Router.group(catalog.nameOf(table)), subtasks) == subtask
                        && !storedColumns(table).isEmpty();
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

    private record Heading(TableStructure table, RowChange row) {}
}
