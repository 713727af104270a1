package io.changewire.iceberg;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.flink.ChangeTypes;
import io.changewire.internal.table.LogOrder;
import io.changewire.sql.FoldInput;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import java.io.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/**
 * Takes each subtask for one partition, and stops where that could give a wrong table. A subtask can read several
 * partitions, and an update of a key comes through only one of its two keys' partitions. So such an update must be in
 * the log's order with the other rows of its table.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
final class SubtaskOrder extends RichMapFunction<ChangeEvent, Tuple2<Integer, ChangeEvent>>
        implements CheckpointedFunction {
    @Serial
    private static final long serialVersionUID = 1;

    private transient ListState<Tuple3<String, ChangeEvent, ChangeEvent>> state;
    private transient Map<String, Latest> bySource;
    private transient Map<TableId, Latest> byTable;
    private transient Integer subtask;

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        bySource = new HashMap<>();
        byTable = new HashMap<>();
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>(
                        "changewire-order", Types.TUPLE(Types.STRING, ChangeTypes.EVENT, ChangeTypes.EVENT)));
        for (var saved : state.get()) {
            Latest latest = bySource.computeIfAbsent(saved.f0, name -> new Latest());
            latest.row = saved.f1.source();
            latest.move = saved.f2.source();
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        List<Tuple3<String, ChangeEvent, ChangeEvent>> saved = new ArrayList<>();
        bySource.forEach((name, latest) ->
                saved.add(Tuple3.of(name, FoldInput.placeOf(latest.row), FoldInput.placeOf(latest.move))));
        state.update(saved);
    }

    @Override
    public Tuple2<Integer, ChangeEvent> map(ChangeEvent event) {
        if (event instanceof RowChange change) {
            byTable.computeIfAbsent(
                            change.table(),
                            table -> bySource.computeIfAbsent(TargetNames.source(table), name -> new Latest()))
                    .admit(change);
        }
        return Tuple2.of(subtask, event);
    }

    /** A table's latest row in the log, and its latest update of a key. */
    private static final class Latest {
        Source row = Source.UNKNOWN;
        Source move = Source.UNKNOWN;

        void admit(RowChange change) {
            Source source = change.source();
            // Where only DDL tells the key, any update may change it.
            boolean moves = change.keyColumns().isEmpty()
                    ? change.before() != null && change.after() != null
                    : FoldInput.changesKey(change, change.keyColumns());
            if (LogOrder.compare(source, row) >= 0) {
                row = source;
                move = moves ? source : move;
            } else if (moves || LogOrder.compare(source, move) < 0) {
                throw new FoldException(
                        change.table(),
                        "an update that may change a key arrived out of the log's order, and the events do not tell"
                                + " their partitions",
                        "read with KafkaChangeEventSchema.withPartitions(), and write with sinkFromPartitions");
            }
        }
    }
}
