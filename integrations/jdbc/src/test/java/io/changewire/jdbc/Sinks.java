package io.changewire.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the sink's tests share. */
final class Sinks {
    private Sinks() {}

    /** Options from texts such as {@code job=a}. */
    static Map<String, String> options(String... pairs) {
        Map<String, String> options = new HashMap<>();
        for (String pair : pairs) {
            options.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return options;
    }

    static List<ChangeEvent> read(String scenario, String capture, String... pairs) {
        Path file = TestData.capture(scenario, capture);
        Map<String, String> options = new HashMap<>(TestData.options(file));
        options.putAll(options(pairs));
        Path schemas = file.resolveSibling("debezium-avro-schemas");
        if (capture.contains("avro") && Files.exists(schemas)) {
            options.put("schema-dir", schemas.toString());
        }
        try (Stream<ChangeEvent> events = Codecs.read(file, options)) {
            return events.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JdbcSink open(String url, String... pairs) {
        return JdbcSink.open(url, options(pairs), notice -> {});
    }

    static void apply(String url, List<ChangeEvent> events, String... pairs) {
        try (JdbcSink sink = open(url, pairs)) {
            events.forEach(sink::write);
        }
    }

    static void apply(Database target, List<ChangeEvent> events, String... pairs) {
        apply(target.url(), events, pairs);
    }

    /** Writes each event as a message of its own, from the start, as a consumer that ignores the offsets would. */
    static void writeAll(JdbcSink sink, List<ChangeEvent> events) {
        for (int offset = 0; offset < events.size(); offset++) {
            sink.write("topic", 0, offset, List.of(events.get(offset)));
        }
    }

    /** Starts a sink, and gives it all events so far. */
    static void resume(Database target, List<ChangeEvent> events, String... pairs) {
        try (JdbcSink sink = open(target.url(), pairs)) {
            writeAll(sink, events);
        }
    }

    /** The tables that are not Changewire's own. */
    static List<String> copies(Database target) {
        return target.tables().stream()
                .filter(table -> !table.startsWith("changewire_"))
                .toList();
    }

    static void assertCopied(Database source, Database target, List<String> tables) {
        assertThat(tables)
                .isNotEmpty()
                .allSatisfy(table -> assertThat(target.rows(table)).as(table).isEqualTo(source.rows(table)));
    }
}
