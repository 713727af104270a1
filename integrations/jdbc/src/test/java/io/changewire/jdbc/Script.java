package io.changewire.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs statements on a real MariaDB, and writes down what they did as Canal's JSON would. Its tables are the truth. */
final class Script {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern DML =
            Pattern.compile("(?:INSERT INTO|UPDATE|DELETE FROM) (?:`((?:[^`]|``)+)`|(\\w+)).*");

    final Database source = Server.MARIADB.newDatabase();
    final List<ChangeEvent> events = new ArrayList<>();
    private final ChangeDecoder decoder = Codecs.decoder("canal-json", Map.of("time-zone", "UTC"));

    /** An UPDATE must change one row. */
    Script(String... statements) {
        run(statements);
    }

    /** Returns the events of these statements. */
    List<ChangeEvent> run(String... statements) {
        int first = events.size();
        for (String sql : statements) {
            Matcher dml = DML.matcher(sql);
            if (dml.matches()) {
                change(sql, dml.group(1) == null ? dml.group(2) : dml.group(1).replace("``", "`"));
            } else {
                source.execute(sql);
                String table = sql.startsWith("TRUNCATE") ? sql.substring(sql.lastIndexOf(' ') + 1) : "";
                String type = sql.startsWith("DROP") ? "ERASE" : sql.substring(0, sql.indexOf(' '));
                emit(table, Map.of("isDdl", true, "type", type, "sql", sql));
            }
        }
        return List.copyOf(events.subList(first, events.size()));
    }

    private void change(String sql, String table) {
        List<Map<String, String>> gone = source.rows(table);
        // The log has only the rows that a DELETE names, and not those to which it cascades.
        List<List<String>> named = sql.contains(" WHERE id ") && sql.startsWith("DELETE")
                ? source.query(sql.replace("DELETE", "SELECT id"))
                : null;
        source.execute(sql);
        List<Map<String, String>> come = source.rows(table);
        come.removeIf(gone::remove);
        gone.removeIf(row -> named != null && !named.contains(List.of(row.get("id"))));
        Map<String, String> types = new LinkedHashMap<>();
        List<String> key = new ArrayList<>();
        for (List<String> column : source.query("SHOW COLUMNS FROM `" + table.replace("`", "``") + "`")) {
            types.put(column.get(0), column.get(1));
            if (column.get(3).equals("PRI")) {
                key.add(column.get(0));
            }
        }
        if (gone.isEmpty() && come.isEmpty()) {
            return;
        }
        String type = sql.substring(0, sql.indexOf(' '));
        Map<String, Object> message = new LinkedHashMap<>(Map.of("isDdl", false, "type", type, "mysqlType", types));
        message.put("pkNames", key);
        message.put("data", type.equals("DELETE") ? gone : come);
        message.put("old", type.equals("UPDATE") ? gone : null);
        emit(table, message);
    }

    private void emit(String table, Map<String, Object> fields) {
        Map<String, Object> message = new LinkedHashMap<>(fields);
        message.putAll(Map.of("database", "shop", "table", table, "es", 1_700_000_000_000L + 1000L * events.size()));
        events.addAll(decoder.decode(JSON.valueToTree(message).toString().getBytes(StandardCharsets.UTF_8)));
    }

    void assertCopiedTo(Database target) {
        assertThat(Sinks.copies(target)).isEqualTo(source.tables());
        Sinks.assertCopied(source, target, source.tables());
    }

    /** Applies all events to a new database, which must then equal the source. */
    Database assertCopiedToNew(Server server, String... options) {
        Database target = server.newDatabase();
        Sinks.apply(target, events, options);
        assertCopiedTo(target);
        return target;
    }
}
