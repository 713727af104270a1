package io.changewire.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases that are written to alike. */
enum Product {
    /** MariaDB too. */
    MYSQL,
    POSTGRESQL,
    OTHER;

    static Product of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "MySQL", "MariaDB" -> MYSQL;
            case "PostgreSQL" -> POSTGRESQL;
            default -> OTHER;
        };
    }
}
