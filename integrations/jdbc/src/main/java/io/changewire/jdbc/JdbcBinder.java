package io.changewire.jdbc;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * Sets the parameters of your own statement from rows. In MySQL, MariaDB and PostgreSQL each value arrives exactly, with
 * default settings of the driver and in any zone of the JVM or the server. Any other database gets the classes that the
 * JDBC standard names.
 *
 * <p>No object can do that through a plain {@code setObject}: what an instant, a time or JSON must be depends on the
 * database.
 */
public final class JdbcBinder {
    private final PreparedStatement statement;
    private final Product product;
    private final List<TargetType> parameterTypes = new ArrayList<>();

    private JdbcBinder(PreparedStatement statement, Product product) {
        this.statement = statement;
        this.product = product;
    }

    /**
     * A binder for one statement. It asks the database once, so keep it as long as the statement. In MySQL and MariaDB it
     * sets the session's {@code time_zone} to UTC, where the zone must stay while the statement is used.
     */
    public static JdbcBinder of(PreparedStatement statement) throws SQLException {
        Connection connection = statement.getConnection();
        JdbcBinder binder = new JdbcBinder(statement, Product.of(connection));
        if (binder.product == Product.MYSQL) {
            try (Statement setting = connection.createStatement()) {
                setting.execute(MySqlValues.SET_UTC);
            }
        } else if (binder.product == Product.POSTGRESQL) {
            ParameterMetaData parameters = statement.getParameterMetaData();
            for (int i = 1; i <= parameters.getParameterCount(); i++) {
                binder.parameterTypes.add(PostgresTypes.named(parameters.getParameterTypeName(i), -1));
            }
        }
        return binder;
    }

    /**
     * Sets a parameter, which counts from 1, to the value of a column, which counts from 0.
     *
     * @throws java.util.NoSuchElementException if the column is absent
     * @throws DecodeException if the database has no such value, as PostgreSQL has no zero date
     */
    public void bind(int parameter, RowImage row, int column) throws SQLException {
        Object value = row.get(column);
        CellRow cells = CellRow.of(row);
        if (value == null) {
            statement.setNull(parameter, Types.NULL);
        } else if (product == Product.POSTGRESQL) {
            TargetType target = parameterTypes.get(parameter - 1);
            // OTHER leaves the text without a type, so the server reads it as the type that the statement needs.
            statement.setObject(
                    parameter,
                    cells.fit(value, column, (it, type) -> PostgresValues.text(it, type, target)),
                    Types.OTHER);
        } else {
            statement.setObject(
                    parameter,
                    cells.fit(value, column, product == Product.MYSQL ? MySqlValues::parameter : Conversions::toJdbc));
        }
    }

    /** As {@link #bind(int, RowImage, int)}, for a column's exact name. */
    public void bind(int parameter, RowImage row, String column) throws SQLException {
        bind(parameter, row, row.schema().indexOf(row.schema().column(column).name()));
    }
}
