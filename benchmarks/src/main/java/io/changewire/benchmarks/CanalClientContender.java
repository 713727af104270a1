package io.changewire.benchmarks;

import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.protocol.CanalEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Canal's own client, used with care: it parses no transaction entry, and looks at a column's type only once. */
final class CanalClientContender implements Contender {
    private final Work work;
    private final PeerTypes types;
    private final Predicate<CanalEntry.Header> wanted;
    private final Map<String, List<Function<String, Object>>> parsersByTable = new HashMap<>();

    CanalClientContender(Work work, PeerTypes types, Predicate<CanalEntry.Header> wanted) {
        this.work = work;
        this.types = types;
        this.wanted = wanted;
    }

    @Override
    public void read(byte[] message, Sink sink) throws IOException {
        for (CanalEntry.Entry entry :
                CanalMessageDeserializer.deserializer(message).getEntries()) {
            read(entry, sink);
        }
    }

    void read(CanalEntry.Entry entry, Sink sink) throws IOException {
        if (entry.getEntryType() != CanalEntry.EntryType.ROWDATA || !wanted.test(entry.getHeader())) {
            return;
        }
        String table = entry.getHeader().getTableName();
        for (CanalEntry.RowData row :
                CanalEntry.RowChange.parseFrom(entry.getStoreValue()).getRowDatasList()) {
            sink.accept(table);
            List<CanalEntry.Column> current =
                    row.getAfterColumnsCount() > 0 ? row.getAfterColumnsList() : row.getBeforeColumnsList();
            switch (work) {
                case TEXT -> {
                    readText(row.getBeforeColumnsList(), sink);
                    readText(row.getAfterColumnsList(), sink);
                }
                case TYPED -> {
                    List<Function<String, Object>> parsers = parsers(table, current);
                    readTyped(row.getBeforeColumnsList(), parsers, sink);
                    readTyped(row.getAfterColumnsList(), parsers, sink);
                }
                case THREE_COLUMNS -> {
                    sink.accept(text(current.get(0)));
                    sink.accept(text(current.get(current.size() / 2)));
                    sink.accept(text(current.get(current.size() - 1)));
                }
            }
        }
    }

    private List<Function<String, Object>> parsers(String table, List<CanalEntry.Column> columns) {
        return parsersByTable.computeIfAbsent(
                table,
                name -> columns.stream()
                        .map(column -> types.parserFor(column.getMysqlType()))
                        .toList());
    }

    private static void readText(List<CanalEntry.Column> columns, Sink sink) {
        for (int i = 0; i < columns.size(); i++) {
            sink.accept(text(columns.get(i)));
        }
    }

    private static void readTyped(List<CanalEntry.Column> columns, List<Function<String, Object>> parsers, Sink sink) {
        for (int i = 0; i < columns.size(); i++) {
            String text = text(columns.get(i));
            sink.accept(text == null ? null : parsers.get(i).apply(text));
        }
    }

    private static @Nullable String text(CanalEntry.Column column) {
        return column.getIsNull() ? null : column.getValue();
    }
}
