package io.changewire.jdbc;

import io.changewire.TableId;
import io.changewire.jdbc.SinkOptions.Destruction;
import io.changewire.tables.TableStructure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which table of the target copies which source table. No two sources share one, in this job or in another. */
final class Targets {
    private final Session session;
    private final Ledger ledger;
    private final SinkOptions options;
    private final Map<TableId, Optional<TargetTable>> known = new HashMap<>();

    Targets(Session session, Ledger ledger, SinkOptions options) {
        this.session = session;
        this.ledger = ledger;
        this.options = options;
    }

    /** The name that a source's copy has or would have. */
    String name(TableId source) {
        return session.dialect().tableName(options.tableNames.of(source));
    }

    /** As {@link #find(Connection, TableId)}, from memory if possible. Call it outside a transaction. */
    @Nullable
    TargetTable find(TableId source) {
        Optional<TargetTable> table = known.get(source);
        if (table == null) {
            table = session.transact(
                    "read the columns of " + name(source), connection -> Optional.ofNullable(find(connection, source)));
            known.put(source, table);
        }
        return table.orElse(null);
    }

    /** A source's copy, which it takes for itself; null if no table has its name, or that table copies another source. */
    @Nullable
    TargetTable find(Connection connection, TableId source) throws SQLException {
        String name = name(source);
        TargetTable table = isUsable(name) ? session.dialect().describe(connection, name) : null;
        if (table == null) {
            return null;
        }
        String copied = ledger.sourceOf(connection, name);
        if (copied == null) {
            ledger.storeSource(connection, name, source);
        }
        return copied == null || copied.equals(Ledger.spell(source)) ? table : null;
    }

    /** Takes the name for a source's copy, which no table may have yet. */
    String reserve(Connection connection, TableId source) throws SQLException {
        String name = name(source);
        if (!isUsable(name)) {
            throw new JdbcSinkException("The target cannot have a table with the name '" + name + "', which is empty,"
                    + " too long, reserved or has a character that it lacks; give " + source
                    + " another in the option table-names");
        }
        if (session.dialect().describe(connection, name) != null) {
            String copied = ledger.sourceOf(connection, name);
            throw new JdbcSinkException(
                    copied == null || copied.equals(Ledger.spell(source))
                            ? "The target has a table " + name
                                    + " already, so no other can take that name; drop or rename it"
                            : "Both " + copied + " and " + source + " would be copied to the table " + name
                                    + "; give " + source + " another name in the option table-names, as in table-names="
                                    + source + "=" + source.toString().replace('.', '_')
                                    + ", or exclude one of them. If the first is no more, delete its row in changewire_sources");
        }
        ledger.storeSource(connection, name, source);
        return name;
    }

    void rename(Connection connection, TargetTable table, TableId to) throws SQLException {
        forget(to);
        Dialect dialect = session.dialect();
        dialect.forgetNames();
        if (name(to).equals(table.name())) {
            ledger.storeSource(connection, table.name(), to);
        } else {
            String name = reserve(connection, to);
            dialect.alter(table.name(), "RENAME TO " + dialect.quote(name)).run(connection);
        }
    }

    private boolean isUsable(String name) {
        return session.dialect().takesName(name) && !Ledger.TABLES.contains(name);
    }

    /** Call it after a source's copy has changed. */
    void forget(TableId source) {
        known.remove(source);
    }

    /** Whether a job had tables, and the user has dropped or renamed every one. */
    boolean areAllGone(Connection connection, List<TableStructure> tables) throws SQLException {
        for (TableStructure table : tables) {
            String name = name(table.table());
            if (!isUsable(name) || session.dialect().describe(connection, name) != null) {
                return false;
            }
        }
        return !tables.isEmpty();
    }

    boolean mayTruncate(TableId source) {
        TargetTable table = find(source);
        return table == null ? options.destruction != Destruction.NONE : mayDestroy(table, "TRUNCATE");
    }

    /** Whether a TRUNCATE or a DROP is to be followed. It throws if the user must say. */
    boolean mayDestroy(TargetTable table, String statement) {
        if (options.destruction == Destruction.OWN && !table.isOwn()) {
            throw new JdbcSinkException("The source ran a " + statement + ", and the target's table " + table.name()
                    + " was not created by Changewire; set truncate-and-drop=any to follow such statements, or"
                    + " truncate-and-drop=none to keep the rows");
        }
        return options.destruction != Destruction.NONE;
    }
}
