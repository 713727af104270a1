package io.changewire.iceberg;

import static java.util.Locale.ROOT;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.flink.ChangeTypes;
import java.io.Serial;
import java.util.HashMap;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.apache.flink.util.MathUtils;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Sends a table's rows to one subtask, and each statement to all of them, since it can name any tables. It emits the
 * event's group, the subtask that read it, and the event.
 */
final class Router extends RichFlatMapFunction<ChangeEvent, Tuple3<Integer, Integer, ChangeEvent>> {
    @Serial
    private static final long serialVersionUID = 1;

    // A scheduler can give the receivers any parallelism, so a statement goes to each of a fixed number of groups.
    private static final int GROUPS = 128;

    private final IcebergTables settings;
    private final HashMap<TableId, Integer> groups = new HashMap<>();

    private Router(IcebergTables settings) {
        this.settings = settings;
    }

    static DataStream<Tuple3<Integer, Integer, ChangeEvent>> byTable(
            DataStream<ChangeEvent> events, IcebergTables settings, String uid) {
        return events.flatMap(new Router(settings), Types.TUPLE(Types.INT, Types.INT, ChangeTypes.EVENT))
                .setParallelism(events.getParallelism())
                .name("Route tables")
                .uid(uid + "-router")
                .partitionCustom(Router::subtask, routed -> routed.f0);
    }

    /** Tables that would share an Iceberg table meet in one subtask, which refuses the second. Catalogs can ignore case. */
    static int group(TableIdentifier name) {
        return MathUtils.murmurHash(name.toString().toLowerCase(ROOT).hashCode()) % GROUPS;
    }

    static int subtask(int group, int subtasks) {
        return group % subtasks;
    }

    @Override
    public void flatMap(ChangeEvent event, Collector<Tuple3<Integer, Integer, ChangeEvent>> out) {
        int reader = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        if (event instanceof RowChange) {
            Integer group = groups.computeIfAbsent(event.table(), table -> group(settings.names.apply(table)));
            out.collect(Tuple3.of(group, reader, event));
        } else if (event instanceof SchemaChange
                || event instanceof Truncate
                || (event instanceof Statement statement && statement.rowsMissing())) {
            for (int group = 0; group < GROUPS; group++) {
                out.collect(Tuple3.of(group, reader, event));
            }
        }
    }
}
