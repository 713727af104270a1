package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens connections to one URL. A URL can hold a password, so no error quotes it. */
final class Connector {
    private static final Pattern MAY_HOLD_SECRET = Pattern.compile("(?i)@|pass|pwd|secret|token");
    private static final Pattern PLAIN_ADDRESS = Pattern.compile("(?s)jdbc:\\w++://[\\w.-]++(:\\d++)?/[\\w-]++\\?.*");

    // PostgreSQL's driver logs an address of any other form, with a password that may be in it.
    private static final String HOST = "(?>(?:[^/?,]*:\\d+|[^/?,]*]|[^/?,:]*)(?=[,/]))";
    private static final Pattern POSTGRESQL_ADDRESS =
            Pattern.compile("(?s)jdbc:postgresql://(" + HOST + "(," + HOST + ")*+/[^/?]*+)?(\\?.*)?");

    private final String url;
    private final Driver driver;
    private final Properties login = new Properties();

    /** @throws IllegalArgumentException if no driver takes the URL */
    Connector(String url, @Nullable String user, @Nullable String password) {
        this.url = url;
        // DriverManager would not hand out a driver that only the thread's context class loader sees.
        driver = ServiceLoader.load(Driver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(this::takesUrl)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(noDriver()));
        if (user != null) {
            login.setProperty("user", user);
        }
        if (password != null) {
            login.setProperty("password", password);
        }
        // Without it, PostgreSQL's driver waits for ever on a host that has vanished.
        login.setProperty("tcpKeepAlive", "true");
        if (url.startsWith("jdbc:postgresql:")) {
            // The driver would have the server parse a statement five times before it keeps it.
            login.setProperty("prepareThreshold", "1");
        }
        // MySQL's driver would rewrite braces in a quoted name as one of JDBC's escapes.
        login.setProperty("processEscapeCodesForPrepStmts", "false");
    }

    private boolean takesUrl(Driver candidate) {
        try {
            return (!url.startsWith("jdbc:postgresql://")
                            || POSTGRESQL_ADDRESS.matcher(url).matches())
                    && candidate.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }

    private String noDriver() {
        String artifact = url.startsWith("jdbc:mariadb:")
                ? "org.mariadb.jdbc:mariadb-java-client"
                : url.startsWith("jdbc:mysql:") ? "com.mysql:mysql-connector-j" : null;
        return artifact != null
                ? "No JDBC driver takes the URL; put the jar of " + artifact
                        + " on the class path, or give it to the command line with --plugin"
                : "No JDBC driver takes the URL; it must be like jdbc:postgresql://HOST:PORT/DATABASE, or start with"
                        + " jdbc:mariadb: or jdbc:mysql:, and its driver must be on the class path or given with --plugin";
    }

    Connection connect() throws SQLException {
        try {
            return requireNonNull(driver.connect(url, (Properties) login.clone()));
        } catch (RuntimeException e) {
            // Some drivers fail so on a malformed URL, and quote it.
            throw new SQLException("the URL is malformed", e);
        }
    }

    String reason(SQLException failure) {
        String reason = SqlErrors.connectionReason(failure);
        // A driver quotes what it cannot read of a URL. One that has gone on to connect quotes only the address.
        boolean isSafe = !MAY_HOLD_SECRET.matcher(url).find()
                || (PLAIN_ADDRESS.matcher(url).matches() && SqlErrors.isPassing(failure));
        return isSafe ? reason + ": " + SqlErrors.firstLine(failure) : reason;
    }
}
