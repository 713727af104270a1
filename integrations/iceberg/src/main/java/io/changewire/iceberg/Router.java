package io.changewire.iceberg;

import static java.util.Locale.ROOT;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.TableId;
import io.changewire.flink.ChangeTypes;
import io.changewire.sql.FoldInput;
import java.io.Serial;
import java.util.HashMap;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.util.Collector;
import org.apache.flink.util.MathUtils;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a table's rows to one subtask, and each statement to all of them, since it can name any tables. It takes an
 * event's partition and the event, and emits them after the event's group.
 */
final class Router implements FlatMapFunction<Tuple2<Integer, ChangeEvent>, Tuple3<Integer, Integer, ChangeEvent>> {
    static final TypeInformation<Tuple3<Integer, Integer, ChangeEvent>> OUTPUT =
            Types.TUPLE(Types.INT, Types.INT, ChangeTypes.EVENT);

    @Serial
    private static final long serialVersionUID = 1;

    // A scheduler can give the receivers any parallelism, so a statement goes to each of a fixed number of groups.
    private static final int GROUPS = 128;

    private final IcebergTables settings;
    private final HashMap<TableId, Integer> groups = new HashMap<>();
    private transient @Nullable FoldInput input;

    Router(IcebergTables settings) {
        this.settings = settings;
    }

    /** Tables that would share an Iceberg table meet in one subtask, which refuses the second. Catalogs can ignore case. */
    static int group(TableIdentifier name) {
        return MathUtils.murmurHash(name.toString().toLowerCase(ROOT).hashCode()) % GROUPS;
    }

    static int subtask(int group, int subtasks) {
        return group % subtasks;
    }

    @Override
    public void flatMap(Tuple2<Integer, ChangeEvent> read, Collector<Tuple3<Integer, Integer, ChangeEvent>> out) {
        if (read.f1 instanceof RowChange change) {
            input = input == null ? new FoldInput() : input;
            Integer group = groups.computeIfAbsent(change.table(), table -> group(settings.names.apply(table)));
            out.collect(Tuple3.of(group, read.f0, input.withoutExtras(change)));
        } else if (FoldInput.isStatement(read.f1)) {
            for (int group = 0; group < GROUPS; group++) {
                out.collect(Tuple3.of(group, read.f0, read.f1));
            }
        }
    }
}
