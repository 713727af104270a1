package io.changewire.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dialect's statements on rows. A row is an array of {@linkplain Dialect#parameter parameters}, one for each column. */
interface RowSql {
    /** Inserts rows. If a key is given, it is the table's only unique one, and a row that has it is updated instead. */
    Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows);

    /** Deletes the rows that have these keys. */
    Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys);

    /** Finds a row that has one of these keys. {@code more} is empty, or conditions on the table {@code t} from " AND" on. */
    Sql find(String table, List<TargetColumn> key, List<@Nullable Object[]> keys, String more);

    /** For each of the rows, deletes one that is exactly equal to it. A row can be given several times. */
    List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows);

    /** The columns of an index that {@link #deleteEqual} needs and the table lacks; empty if there is none. */
    List<TargetColumn> lackingIndex(TargetTable table);

    /** The expression that reads a column as an object that {@link #placeholder} takes for the same value. */
    String asParameter(TargetColumn column);

    /** The expression that makes one parameter a value of the column. */
    String placeholder(TargetColumn column);

    /**
     * As {@link #placeholder}, to set a key's column in a row that was found by it. It fails if that row has another key.
     * Null if no other key can find the row.
     */
    @Nullable
    String sameKey(TargetColumn column);
}
