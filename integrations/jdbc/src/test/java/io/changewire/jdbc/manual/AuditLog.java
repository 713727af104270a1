package io.changewire.jdbc.manual;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.jdbc.JdbcBinder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.stream.Stream;

/** Logs each change of the table moment in a table of its own. Takes the file and the JDBC URL. */
public class AuditLog {
    public static void main(String[] args) throws Exception {
        try (Stream<ChangeEvent> events = Codecs.read(Path.of(args[0]));
                Connection connection = DriverManager.getConnection(args[1]);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO audit VALUES (?, ?, ?)")) {
            JdbcBinder binder = JdbcBinder.of(insert);
            for (ChangeEvent event : events.toList()) {
                if (event instanceof RowChange change && change.table().name().equals("moment")) {
                    insert.setString(1, change.operation().name());
                    binder.bind(2, change.row(), "ts");
                    binder.bind(3, change.row(), "t");
                    insert.execute();
                }
            }
        }
    }
}
