package io.changewire.jdbc;

import io.changewire.tables.TableChange.Place;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target's catalog describes it.
 *
 * @param isOwn whether a sink created it
 * @param key the columns of its primary key, in the table's order
 * @param keyName the name of that constraint, or null if there is none
 * @param uniqueIndexes how many it has, the primary key among them
 * @param hasForeignKeys whether it refers to a table or is referred to
 */
record TargetTable(
        String name,
        boolean isOwn,
        List<TargetColumn> columns,
        List<String> key,
        @Nullable String keyName,
        int uniqueIndexes,
        boolean hasForeignKeys) {
    /** The table's comment. Unlike an entry elsewhere, it comes and goes with the table itself. */
    static final String OWN_MARK = "Created by Changewire";

    /** Whether the order of changes to different keys can break a constraint. */
    boolean needsOrder() {
        return hasForeignKeys || uniqueIndexes > (keyName == null ? 0 : 1);
    }

    /** {@code where} is empty, or a clause that starts with a space. */
    boolean hasRows(Connection connection, Dialect dialect, String where) throws SQLException {
        return Sql.of("SELECT 1 FROM " + dialect.table(name) + where + " LIMIT 1")
                .findsRows(connection);
    }

    /** A source's place for a column, as far as this table has the column that it names. */
    Place placing(Place place) {
        TargetColumn after = place.after() == null ? null : column(place.after());
        return after != null ? new Place(false, after.name()) : place.first() ? Place.FIRST : Place.UNSTATED;
    }

    /** A column's name as this table spells it. */
    String spell(String wanted) {
        TargetColumn column = column(wanted);
        return column == null ? wanted : column.name();
    }

    /** The column of this name, or else the only one that differs in case. */
    @Nullable
    TargetColumn column(String wanted) {
        List<TargetColumn> alike = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted))
                .toList();
        return alike.stream()
                .filter(column -> column.name().equals(wanted))
                .findFirst()
                .orElse(alike.size() == 1 ? alike.get(0) : null);
    }
}
