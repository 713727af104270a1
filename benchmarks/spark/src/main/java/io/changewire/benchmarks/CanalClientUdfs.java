package io.changewire.benchmarks;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalPacket;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** What a Spark user writes for Canal's protobuf: functions on Canal's own classes, which parse no transaction entry. */
final class CanalClientUdfs {
    private CanalClientUdfs() {}

    /** {@code canal_rows} gives each image as an array of texts, and {@code canal_maps} as a map. */
    static void register(SparkSession spark) {
        spark.udf().register("canal_rows", (byte[] it) -> rows(it, CanalClientUdfs::texts), type("ARRAY<STRING>"));
        spark.udf().register("canal_maps", (byte[] it) -> rows(it, CanalClientUdfs::map), type("MAP<STRING, STRING>"));
    }

    private static DataType type(String image) {
        return DataType.fromDDL(
                "ARRAY<STRUCT<op: STRING, database: STRING, `table`: STRING, before: %1$s, after: %1$s>>"
                        .formatted(image));
    }

    private static Row[] rows(byte[] packet, Function<List<CanalEntry.Column>, Object> image) throws IOException {
        List<Row> rows = new ArrayList<>();
        ByteString body = CanalPacket.Packet.parseFrom(packet).getBody();
        for (ByteString bytes : CanalPacket.Messages.parseFrom(body).getMessagesList()) {
            CanalEntry.Entry entry = CanalEntry.Entry.parseFrom(bytes);
            if (entry.getEntryType() != CanalEntry.EntryType.ROWDATA) {
                continue;
            }
            CanalEntry.RowChange change = CanalEntry.RowChange.parseFrom(entry.getStoreValue());
            for (CanalEntry.RowData row : change.getRowDatasList()) {
                boolean hasBefore = row.getBeforeColumnsCount() > 0;
                boolean hasAfter = row.getAfterColumnsCount() > 0;
                rows.add(RowFactory.create(
                        hasBefore ? (hasAfter ? "update" : "delete") : "insert",
                        entry.getHeader().getSchemaName(),
                        entry.getHeader().getTableName(),
                        hasBefore ? image.apply(row.getBeforeColumnsList()) : null,
                        hasAfter ? image.apply(row.getAfterColumnsList()) : null));
            }
        }
        return rows.toArray(Row[]::new);
    }

    private static Object texts(List<CanalEntry.Column> columns) {
        @Nullable String[] texts = new String[columns.size()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = text(columns.get(i));
        }
        return texts;
    }

    private static Object map(List<CanalEntry.Column> columns) {
        Map<String, @Nullable String> map = new LinkedHashMap<>();
        columns.forEach(column -> map.put(column.getName(), text(column)));
        return map;
    }

    private static @Nullable String text(CanalEntry.Column column) {
        return column.getIsNull() ? null : column.getValue();
    }
}
