package io.changewire.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/** A real driver whose connection can be cut just after the database has done a statement or a commit. */
public final class FaultyDriver implements java.sql.Driver {
    static final String PREFIX = "faulty:";

    private static volatile BooleanSupplier fails = () -> false;
    private static volatile boolean kills;

    /** Stands for the end of the process: nothing in the sink may handle it. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    static void killWhen(BooleanSupplier condition) {
        fails = condition;
        kills = true;
    }

    static void loseAnswerWhen(BooleanSupplier condition) {
        fails = condition;
        kills = false;
    }

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Connection real = DriverManager.getConnection(url.substring(PREFIX.length()), info);
        return watch(Connection.class, real, real);
    }

    private static <T> T watch(Class<T> type, T real, Connection connection) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Object result;
            try {
                result = method.invoke(real, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            if (method.getName().matches("commit|executeUpdate") && fails.getAsBoolean()) {
                connection.close();
                throw kills ? new Killed() : new SQLException("The connection was cut", "08006");
            }
            return result instanceof PreparedStatement statement
                    ? watch(PreparedStatement.class, statement, connection)
                    : result;
        }));
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
