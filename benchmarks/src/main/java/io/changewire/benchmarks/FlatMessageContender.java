package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import com.alibaba.otter.canal.protocol.FlatMessage;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON library binding Canal's {@code FlatMessage}, and reading what it carries: {@code data}, and the old values that differ. */
final class FlatMessageContender implements Contender {
    /** A library's call. */
    interface Binder {
        FlatMessage bind(byte[] json) throws IOException;
    }

    private final Binder binder;
    private final Work work;
    private final PeerTypes types;
    private final Map<String, Columns> tables = new HashMap<>();

    /** What is worked out once for a table. */
    private record Columns(Map<String, Function<String, Object>> parsers, List<String> three) {}

    FlatMessageContender(Binder binder, Work work, PeerTypes types) {
        this.binder = binder;
        this.work = work;
        this.types = types;
    }

    @Override
    public void read(byte[] json, Sink sink) throws IOException {
        FlatMessage message = binder.bind(json);
        Columns columns = work == Work.TEXT ? null : columnsOf(message, json);
        for (int i = 0; i < message.getData().size(); i++) {
            sink.accept(message.getTable());
            Map<String, String> row = message.getData().get(i);
            if (columns != null && work == Work.THREE_COLUMNS) {
                columns.three.forEach(name -> sink.accept(row.get(name)));
                continue;
            }
            for (Map.Entry<String, String> cell : row.entrySet()) {
                read(cell, columns, sink);
            }
            if (message.getOld() != null) {
                for (Map.Entry<String, String> cell : message.getOld().get(i).entrySet()) {
                    // After a message's first row, old also lists columns that did not change.
                    if (i == 0 || !Objects.equals(cell.getValue(), row.get(cell.getKey()))) {
                        read(cell, columns, sink);
                    }
                }
            }
        }
    }

    private static void read(Map.Entry<String, String> cell, @Nullable Columns columns, Sink sink) {
        String text = cell.getValue();
        sink.accept(
                columns == null || text == null
                        ? text
                        : requireNonNull(columns.parsers.get(cell.getKey())).apply(text));
    }

    private Columns columnsOf(FlatMessage message, byte[] json) throws IOException {
        Columns columns = tables.get(message.getTable());
        if (columns == null) {
            Map<String, Function<String, Object>> parsers = new HashMap<>();
            message.getMysqlType().forEach((name, type) -> parsers.put(name, types.parserFor(type)));
            // fastjson2's maps do not keep the table's order.
            List<String> names = new ObjectMapper()
                    .readTree(json)
                    .at("/data/0")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .toList();
            columns = new Columns(
                    parsers, List.of(names.get(0), names.get(names.size() / 2), names.get(names.size() - 1)));
            tables.put(message.getTable(), columns);
        }
        return columns;
    }
}
