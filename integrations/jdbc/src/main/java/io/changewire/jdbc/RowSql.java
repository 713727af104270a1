package io.changewire.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dialect's statements on rows. A row is an array of {@linkplain Dialect#parameter parameters}, one for each column. */
interface RowSql {
    /** Inserts rows. If a key is given, it is the table's only unique one, and a row that has it is updated instead. */
    Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows);

    /** Deletes the rows that have these keys. */
    Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys);

    /** For each of the rows, deletes one that is exactly equal to it. A row can be given several times. */
    List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows);

    /** The expression that makes one parameter a value of the column. */
    String placeholder(TargetColumn column);
}
