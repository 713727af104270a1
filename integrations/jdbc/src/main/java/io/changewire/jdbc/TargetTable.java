package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target's catalog describes it.
 *
 * @param isOwn whether a sink created it
 * @param key the columns of its primary key, in the table's order
 * @param keyName the name of that constraint, or null if there is none
 * @param uniqueIndexes how many it has, the primary key among them
 * @param hasForeignKeys whether it refers to a table or is referred to
 * @param indexes the columns of each index, by its name
 * @param byLowerCase what {@link #byLowerCase(List)} gives for its columns
 */
record TargetTable(
        String name,
        boolean isOwn,
        List<TargetColumn> columns,
        List<String> key,
        @Nullable String keyName,
        int uniqueIndexes,
        boolean hasForeignKeys,
        Map<String, List<String>> indexes,
        Map<String, List<TargetColumn>> byLowerCase) {
    /** The table's comment. Unlike an entry elsewhere, it comes and goes with the table itself. */
    static final String OWN_MARK = "Created by Changewire";

    /** A table can have a thousand columns, each of which is looked up by name. */
    static Map<String, List<TargetColumn>> byLowerCase(List<TargetColumn> columns) {
        return columns.stream()
                .collect(Collectors.groupingBy(column -> column.name().toLowerCase(Locale.ROOT)));
    }

    /** Whether the order of changes to different keys can break a constraint. */
    boolean needsOrder() {
        return hasForeignKeys || uniqueIndexes > (keyName == null ? 0 : 1);
    }

    /** Whether an index starts with these columns, in any order. */
    boolean isIndexedBy(List<TargetColumn> wanted) {
        List<String> names = wanted.stream().map(TargetColumn::name).toList();
        return indexes.values().stream()
                .anyMatch(index -> index.size() >= names.size()
                        && index.subList(0, names.size()).containsAll(names));
    }

    /** The start of a statement that sets these columns and no other. */
    String update(Dialect dialect, List<TargetColumn> set) {
        // MySQL's ON UPDATE CURRENT_TIMESTAMP leaves a column alone only if the statement sets it.
        String times = columns.stream()
                .filter(other -> other.type().family().hasDate() && !other.isGenerated() && !set.contains(other))
                .map(other -> ", " + dialect.column(other) + " = " + dialect.column(other))
                .collect(Collectors.joining());
        return "UPDATE " + dialect.table(name) + " SET " + Dialect.join(set, ", ", dialect::assignment) + times;
    }

    /** {@code where} is empty, or a clause that starts with a space. */
    boolean hasRows(Connection connection, Dialect dialect, String where, Object... parameters) throws SQLException {
        return Sql.of("SELECT 1 FROM " + dialect.table(name) + where + " LIMIT 1", parameters)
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
        List<TargetColumn> alike = byLowerCase.getOrDefault(wanted.toLowerCase(Locale.ROOT), List.of());
        return alike.size() == 1
                ? alike.get(0)
                : alike.stream()
                        .filter(column -> column.name().equals(wanted))
                        .findFirst()
                        .orElse(null);
    }

    /** As {@link #column}, for one that the table is known to have. */
    TargetColumn existing(String wanted) {
        return requireNonNull(column(wanted));
    }

    /** A column that differs in case serves, unless the source has a column of that very name too. */
    boolean lacks(TableStructure source, String wanted) {
        TargetColumn column = column(wanted);
        return column == null
                || (!column.name().equals(wanted)
                        && source.columns().stream()
                                .anyMatch(other -> other.name().equals(column.name())));
    }

    List<TableColumn> missingOf(TableStructure source) {
        return source.columns().stream()
                .filter(column -> lacks(source, column.name()))
                .toList();
    }

    boolean hasKeyOf(TableStructure source) {
        return Set.copyOf(key).equals(source.key().stream().map(this::spell).collect(Collectors.toSet()));
    }

    /** A table that the user made keeps its own key. */
    boolean needsKeyOf(TableStructure source) {
        return isOwn && !source.key().isEmpty() && !hasKeyOf(source);
    }
}
