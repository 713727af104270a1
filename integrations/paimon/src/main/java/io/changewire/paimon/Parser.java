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
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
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

/** Paimon's view of a {@link Reader}, which keeps what that knows in Flink's state. */
final class Parser extends AbstractRecordParser implements RichFunction, CheckpointedFunction {
    @Serial
    private static final long serialVersionUID = 1;

    private transient @Nullable StreamingRuntimeContext context;
    private transient @Nullable ExistingTables tables;
    private transient @Nullable ListState<byte[]> savedTables;
    private transient @Nullable ListState<Tuple2<String, String>> savedFacts;
    private transient @Nullable Subtask subtask;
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
            // The options are known only from the first message.
            Subtask own = subtask == null ? Subtask.withoutJob() : subtask;
            reader = new Reader(Settings.of(next.options(), own.task()), own, typeMapping, computedColumns);
        }
        return reader.read(next);
    }

    @Override
    public void initializeState(FunctionInitializationContext initial) throws Exception {
        OperatorStateStore store = initial.getOperatorStateStore();
        savedTables = store.getUnionListState(
                new ListStateDescriptor<>("changewire-tables", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        savedFacts = store.getUnionListState(
                new ListStateDescriptor<>("changewire-facts", Types.TUPLE(Types.STRING, Types.STRING)));
        StreamingRuntimeContext job = requireNonNull(context);
        int subtasks = job.getTaskInfo().getNumberOfParallelSubtasks();
        Claims claims = new Claims(job.getGlobalAggregateManager());
        subtask = new Subtask(
                new Task(job.getUserCodeClassLoader(), job.getMetricGroup()),
                subtasks == 1,
                UpsertState.restore(
                        savedTables.get(),
                        job.getTaskInfo().getIndexOfThisSubtask(),
                        subtasks,
                        UpsertState.Statements.REACH_ONE),
                claims,
                new Facts(claims, savedFacts.get()),
                requireNonNull(tables));
    }

    @Override
    public void snapshotState(FunctionSnapshotContext snapshot) throws Exception {
        Subtask own = requireNonNull(subtask);
        requireNonNull(savedTables).update(List.of(own.known().save()));
        requireNonNull(savedFacts).update(own.facts().save());
    }

    @Override
    public void setRuntimeContext(RuntimeContext runtime) {
        context = (StreamingRuntimeContext) runtime;
        tables = ExistingTables.of(context);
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
    public void close() {
        if (tables != null) {
            tables.close();
        }
    }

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
