package io.changewire.spark;

import io.changewire.TableId;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The driver's record of the table whose rows each call met first. Producers often partition a topic by table, so no
 * one task need ever see two. Tasks reach it as they reach Spark's own coordinator of state stores.
 */
final class FirstTables implements RpcEndpoint {
    private static final String NAME = "changewire.FirstTables";

    // A call's plan holds its id, so the entry goes with the plan.
    private static final Map<UUID, String @Nullable []> BY_CALL = Collections.synchronizedMap(new WeakHashMap<>());

    private final RpcEnv rpcEnv;

    private FirstTables(RpcEnv rpcEnv) {
        this.rpcEnv = rpcEnv;
    }

    /** On the driver: keeps a record for as long as this instance of the id is in use. */
    static void open(UUID call) {
        BY_CALL.put(call, null);
        RpcEnv rpcEnv = SparkEnv.get().rpcEnv();
        try {
            rpcEnv.setupEndpoint(NAME, new FirstTables(rpcEnv));
        } catch (IllegalArgumentException expected) {
            // An earlier call has set it up.
        }
    }

    /** In a task: the first table of any of the call's tasks, which is this one if there was none. */
    static TableId claim(UUID call, TableId table) {
        SparkEnv env = SparkEnv.get();
        // Only the JDK's classes travel, since Spark's RPC threads need not see a job's jars.
        String[] claim = {call.toString(), table.database(), table.schema(), table.name()};
        String[] first = RpcUtils.makeDriverRef(NAME, env.conf(), env.rpcEnv())
                .askSync(claim, ClassTag$.MODULE$.<String[]>apply(String[].class));
        return new TableId(first[1], first[2], first[3]);
    }

    @Override
    public RpcEnv rpcEnv() {
        return rpcEnv;
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(Object message) {
                return message instanceof String[];
            }

            @Override
            public BoxedUnit apply(Object message) {
                String[] claim = (String[]) message;
                context.reply(BY_CALL.computeIfAbsent(UUID.fromString(claim[0]), call -> claim));
                return BoxedUnit.UNIT;
            }
        };
    }
}
