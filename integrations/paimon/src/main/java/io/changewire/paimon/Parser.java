package io.changewire.paimon;

import static java.util.Objects.requireNonNull;

import io.changewire.flink.task.Task;
import io.changewire.tables.UpsertState;
import java.io.Serial;
import java.util.List;
import org.apache.flink.api.common.functions.IterationRuntimeContext;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.paimon.flink.action.cdc.CdcSourceRecord;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.format.AbstractRecordParser;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.jspecify.annotations.Nullable;

/**
 * Paimon's view of a {@link Reader}, which keeps what that knows in Flink's state. Paimon also runs a parser outside any
 * job, to learn the schema for {@code kafka_sync_table}.
 */
final class Parser extends AbstractRecordParser implements RichFunction, CheckpointedFunction {
    @Serial
    private static final long serialVersionUID = 1;

    private transient @Nullable RuntimeContext context;
    private transient @Nullable ListState<byte[]> state;
    private transient @Nullable UpsertState known;
    private transient @Nullable Reader reader;
    private transient @Nullable Message message;

    Parser(TypeMapping mapping, List<ComputedColumn> computedColumns) {
        super(mapping, computedColumns);
    }

    @Override
    protected void setRoot(CdcSourceRecord record) {
        message = (Message) record.getValue();
    }

    @Override
    protected List<RichCdcMultiplexRecord> extractRecords() {
        Message next = requireNonNull(message);
        if (reader == null) {
            reader = newReader(next);
        }
        return reader.read(next);
    }

    /** The options are known only from the first message. */
    private Reader newReader(Message first) {
        Task task =
                context == null ? Task.current() : new Task(context.getUserCodeClassLoader(), context.getMetricGroup());
        Settings settings = Settings.of(first.options(), task);
        Claims claims =
                new Claims(context instanceof StreamingRuntimeContext job ? job.getGlobalAggregateManager() : null);
        return new Reader(
                settings,
                known == null ? new UpsertState() : known,
                claims,
                typeMapping,
                computedColumns,
                task,
                subtasks() == 1);
    }

    private int subtasks() {
        return context == null ? 1 : context.getTaskInfo().getNumberOfParallelSubtasks();
    }

    @Override
    public void initializeState(FunctionInitializationContext initial) throws Exception {
        state = initial.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>(
                        "changewire-tables", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        known = UpsertState.restore(state.get(), subtask, subtasks(), UpsertState.Statements.REACH_ONE);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext snapshot) throws Exception {
        requireNonNull(state).update(List.of(requireNonNull(known).save()));
    }

    @Override
    public void setRuntimeContext(RuntimeContext runtime) {
        context = runtime;
    }

    @Override
    public RuntimeContext getRuntimeContext() {
        return requireNonNull(context);
    }

    @Override
    public IterationRuntimeContext getIterationRuntimeContext() {
        throw new IllegalStateException("The parser is not part of an iteration");
    }

    @Override
    @SuppressWarnings("deprecation") // Flink 1.20 requires it.
    public void open(Configuration parameters) {}

    @Override
    public void close() {}

    @Override
    protected String format() {
        return ChangewireDataFormatFactory.IDENTIFIER;
    }

    // One message can hold rows of several tables, so the base class's createRecord, which asks for these, is not used.

    @Override
    protected List<String> extractPrimaryKeys() {
        return List.of();
    }

    @Override
    protected @Nullable String getTableName() {
        return null;
    }

    @Override
    protected @Nullable String getDatabaseName() {
        return null;
    }
}
