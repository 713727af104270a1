package io.changewire.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.jdbc.DdlActions.Action;
import io.changewire.jdbc.Ledger.UnfinishedDdl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Runs each action of one DDL event exactly once. MySQL commits every DDL statement by itself, so the ledger notes each
 * action first, with how its table looks. After a crash, a table that looks otherwise shows that the action ran.
 */
final class DdlJournal {
    private final Session session;
    private final Ledger ledger;
    private final Targets targets;
    private final List<Action> actions;

    DdlJournal(Session session, Ledger ledger, Targets targets, List<Action> actions) {
        this.session = session;
        this.ledger = ledger;
        this.targets = targets;
        this.actions = actions;
    }

    /**
     * Finishes the DDL that a commit left in the ledger.
     *
     * @param parts the parts of the job's state that this DDL has changed
     */
    void finish(long commit, Map<Integer, byte[]> parts) {
        try {
            session.runAlone(
                    "follow DDL"
                            + (actions.isEmpty() ? "" : " on " + actions.get(0).source()),
                    connection -> {
                        Ledger.State state = ledger.state(connection);
                        if (state.commit() != commit) {
                            throw ledger.overtaken();
                        }
                        if (state.unfinished() != null) {
                            run(connection, state.unfinished());
                            ledger.storeParts(connection, parts);
                            ledger.store(connection, null);
                        }
                    });
        } finally {
            actions.forEach(action -> targets.forget(action.source()));
        }
    }

    /** Whether no part of the DDL is in the target, after {@link #finish} failed. */
    boolean isUntouched() {
        return session.transactAlone("read the job's entry", connection -> {
            UnfinishedDdl ddl = ledger.state(connection).unfinished();
            if (ddl != null && ddl.action() == 0) {
                return ddl.mark()
                        .equals(mark(targets.find(connection, actions.get(0).source())));
            }
            return ddl != null && ddl.action() < 0;
        });
    }

    private void run(Connection connection, UnfinishedDdl ddl) throws SQLException {
        boolean commits = session.dialect().ddlCommits();
        for (int index = Math.max(ddl.action(), 0); index < actions.size(); index++) {
            Action action = actions.get(index);
            TargetTable table = targets.find(connection, action.source());
            String mark = mark(table);
            if (index != ddl.action() || mark.equals(ddl.mark())) {
                if (commits) {
                    ledger.store(connection, new UnfinishedDdl(ddl.event(), ddl.lane(), index, mark));
                    connection.commit();
                }
                action.work().run(connection, table);
            }
        }
    }

    private static String mark(@Nullable TargetTable table) {
        String look = table == null
                ? ""
                : Dialect.join(table.columns(), "\0", column -> column.name() + "\0" + column.declared()) + table.key();
        return UUID.nameUUIDFromBytes(look.getBytes(UTF_8)).toString();
    }
}
