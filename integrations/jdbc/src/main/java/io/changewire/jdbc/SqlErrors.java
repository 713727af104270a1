package io.changewire.jdbc;

import java.sql.SQLException;
import java.util.Set;

/** What a driver's exception means. Databases quote values in their errors, so only some of their texts are shown. */
final class SqlErrors {
    /** The server is stopping or starting, has no free connection, or has become a replica. */
    private static final Set<String> POSTGRESQL_PASSING = Set.of("57P01", "57P02", "57P03", "53300", "25006", "55P03");

    /** As above, and a lock that was not had in time. */
    private static final Set<Integer> MYSQL_PASSING = Set.of(1040, 1053, 1205, 1290, 1836, 1927);

    private static final String POSTGRESQL_REJECTED = "08004";
    private static final int MYSQL_SYNTAX = 1064;
    private static final int MYSQL_PACKET_TOO_LARGE = 1153;
    private static final int MYSQL_BAD_TEXT = 1366;

    /** How {@link MySqlRowSql#sameKey} fails. */
    private static final int MYSQL_OVERFLOW = 1690;

    private static final Set<Integer> MYSQL_DISK_FULL = Set.of(1021, 1114);
    private static final String POSTGRESQL_DISK_FULL = "53100";

    /** The errors about files, the engine's limits and missing values, whose texts hold names and no values. */
    private static final Set<Integer> MYSQL_SHOWN =
            Set.of(3, 7, 1005, 1025, 1030, 1048, 1117, MYSQL_PACKET_TOO_LARGE, 1180, 1364);

    private SqlErrors() {}

    /** Whether the same work may succeed later. */
    static boolean isPassing(SQLException e) {
        String state = state(e);
        return (state.startsWith("08")
                        && e.getErrorCode() != MYSQL_PACKET_TOO_LARGE
                        && !state.equals(POSTGRESQL_REJECTED))
                || state.startsWith("40")
                || POSTGRESQL_PASSING.contains(state)
                || MYSQL_PASSING.contains(e.getErrorCode());
    }

    /** Why a statement failed. */
    static String reason(SQLException e) {
        String state = state(e);
        if (MYSQL_DISK_FULL.contains(e.getErrorCode()) || state.equals(POSTGRESQL_DISK_FULL)) {
            return "the database's disk is full; make room, and run again" + codes(e);
        }
        if (e.getErrorCode() == MYSQL_OVERFLOW) {
            return "its key's collation takes two of the source's keys for one, as 'a' and 'A'; give the key a binary collation"
                    + codes(e);
        }
        // Class 42 is about names and rights, and 53, 54 and 58 about the server's resources, limits and files.
        if (MYSQL_SHOWN.contains(e.getErrorCode())
                || (state.matches("(42|53|54|58).*") && e.getErrorCode() != MYSQL_SYNTAX)) {
            return firstLine(e) + codes(e);
        }
        String reason = switch (e.getErrorCode() == MYSQL_BAD_TEXT ? "22" : state.substring(0, 2)) {
            case "08", "57" -> "the connection was lost";
            case "01", "22" -> "a value does not suit its column's type in the target; give the column a wider type";
            case "23" -> "a row breaks a constraint of the target's table; relax or drop the constraint";
            case "40" -> "another transaction is in the way";
            default -> "the database refused the statement; look its code up in the database's manual";
        };
        return reason + codes(e);
    }

    /** Why there is no connection, without the driver's words, which can quote any part of the URL. */
    static String connectionReason(SQLException e) {
        String state = state(e);
        if (state.startsWith("28") || state.equals(POSTGRESQL_REJECTED)) {
            return "the login was refused" + codes(e);
        }
        if (state.startsWith("3D") || state.startsWith("42")) {
            return "the database does not exist, or the user has no right to it" + codes(e);
        }
        return (isPassing(e) ? "the server cannot be reached" : "the driver or the server refused the URL") + codes(e);
    }

    static String firstLine(SQLException e) {
        return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }

    private static String codes(SQLException e) {
        return " (SQLSTATE " + state(e) + (e.getErrorCode() > 0 ? ", error " + e.getErrorCode() : "") + ")";
    }

    private static String state(SQLException e) {
        String state = e.getSQLState();
        return state == null || state.length() < 2 ? "HY000" : state;
    }
}
