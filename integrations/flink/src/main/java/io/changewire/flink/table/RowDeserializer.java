package io.changewire.flink.table;

import io.changewire.WireMessage;
import io.changewire.flink.task.MessageSchema;
import io.changewire.flink.task.Task;
import java.io.Serial;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;

/** Reads a table's rows from a connector's messages. */
final class RowDeserializer extends MessageSchema<RowData> {
    @Serial
    private static final long serialVersionUID = 1;

    private final ReadPlan plan;

    RowDeserializer(ReadPlan plan) {
        super(plan.producedType());
        this.plan = plan;
    }

    @Override
    protected Function<WireMessage, List<RowData>> newReader(Task task) {
        return new ChangelogReader(plan, task)::read;
    }
}
