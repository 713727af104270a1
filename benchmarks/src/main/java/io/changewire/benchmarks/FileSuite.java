package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSON;
import com.alibaba.otter.canal.protocol.FlatMessage;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.tables.LatestState;
import io.changewire.tables.TableStructure;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Whole files of Canal JSON, each with a new decoder: {@code Codecs.read}, and {@code LatestState} on top of it. The peer
 * reads lines and gives each to fastjson2. It is told the format, and keeps its rows in hash maps by the text of the key.
 */
final class FileSuite {
    private static final int SMALL_FILE_LINES = 20;

    private FileSuite() {}

    static List<Comparison> all() {
        Map<String, Supplier<List<byte[]>>> files = new LinkedHashMap<>();
        Map<String, Supplier<List<byte[]>>> captured = Suites.captured(CanalJsonSuite.CAPTURE);
        captured.forEach((name, messages) -> files.put(name, () -> asFile(messages.get())));
        files.put(
                SMALL_FILE_LINES + " lines",
                () -> asFile(
                        Suites.messages("perf-orders", CanalJsonSuite.CAPTURE).subList(0, SMALL_FILE_LINES)));
        return List.of(
                compare("Codecs.read", files, FileSuite::readEvents, FileSuite::readLines),
                compare("LatestState", files, FileSuite::foldEvents, FileSuite::foldLines));
    }

    private static Comparison compare(
            String title, Map<String, Supplier<List<byte[]>>> files, Contender ours, Contender peer) {
        List<Side> sides = List.of(Side.of("Changewire", () -> ours), Side.of("fastjson2", () -> peer));
        return new Comparison(title, files, sides, Comparison::inOneSpelling, true);
    }

    private static List<byte[]> asFile(List<byte[]> messages) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (byte[] message : messages) {
            file.writeBytes(message);
            file.write('\n');
        }
        return List.of(file.toByteArray());
    }

    private static void readEvents(byte[] file, Sink sink) throws IOException {
        eachEvent(file, event -> {
            if (event instanceof RowChange change) {
                read(change.row(), sink);
            }
        });
    }

    private static void foldEvents(byte[] file, Sink sink) throws IOException {
        LatestState state = new LatestState();
        eachEvent(file, state::add);
        for (TableStructure table : state.tables()) {
            state.rows(table.table()).forEach(row -> read(row, sink));
        }
    }

    private static void eachEvent(byte[] file, Consumer<ChangeEvent> action) throws IOException {
        try (Stream<ChangeEvent> events = Codecs.read(new ByteArrayInputStream(file))) {
            events.forEach(action);
        }
    }

    private static void read(RowImage row, Sink sink) {
        for (int column = 0; column < row.size(); column++) {
            sink.accept(row.getString(column));
        }
    }

    private static void readLines(byte[] file, Sink sink) throws IOException {
        eachMessage(
                file, message -> message.getData().forEach(row -> row.values().forEach(sink::accept)));
    }

    private static void foldLines(byte[] file, Sink sink) throws IOException {
        Map<List<String>, Map<List<String>, Map<String, String>>> tables = new HashMap<>();
        eachMessage(file, message -> {
            var rows =
                    tables.computeIfAbsent(List.of(message.getDatabase(), message.getTable()), id -> new HashMap<>());
            for (int i = 0; i < message.getData().size(); i++) {
                Map<String, String> row = message.getData().get(i);
                Map<String, String> old =
                        message.getOld() == null ? Map.of() : message.getOld().get(i);
                List<String> key = keyOf(message, row, Map.of());
                if (message.getType().equals("DELETE")) {
                    rows.remove(key);
                    continue;
                }
                if (message.getPkNames().stream().anyMatch(old::containsKey)) {
                    rows.remove(keyOf(message, row, old));
                }
                rows.put(key, row);
            }
        });
        tables.values()
                .forEach(rows -> rows.values().forEach(row -> row.values().forEach(sink::accept)));
    }

    private static List<String> keyOf(FlatMessage message, Map<String, String> row, Map<String, String> old) {
        List<String> key = new ArrayList<>(message.getPkNames().size());
        for (String column : message.getPkNames()) {
            key.add(old.getOrDefault(column, requireNonNull(row.get(column))));
        }
        return key;
    }

    private static void eachMessage(byte[] file, Consumer<FlatMessage> action) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(file), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                action.accept(JSON.parseObject(line, FlatMessage.class));
            }
        }
    }
}
