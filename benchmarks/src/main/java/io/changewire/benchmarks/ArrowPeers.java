package io.changewire.benchmarks;

import com.alibaba.fastjson2.JSON;
import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.FlatMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Each format's fastest library feeding {@link ArrowSetters} with each change's row. They write no operation or order. */
abstract class ArrowPeers implements Contender {
    private final BufferAllocator allocator = new RootAllocator();
    private final Map<Object, ArrowSetters> tables = new LinkedHashMap<>();

    final ArrowSetters table(Object name, Consumer<ArrowSetters> definition) {
        ArrowSetters table = tables.get(name);
        if (table == null) {
            table = new ArrowSetters(allocator);
            definition.accept(table);
            tables.put(name, table);
        }
        return table;
    }

    @Override
    public final void finish(Sink sink) {
        tables.values().forEach(table -> table.flush(sink));
    }

    static final class CanalClient extends ArrowPeers {
        @Override
        public void read(byte[] message, Sink sink) throws IOException {
            for (CanalEntry.Entry entry :
                    CanalMessageDeserializer.deserializer(message).getEntries()) {
                if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                    for (CanalEntry.RowData row : CanalEntry.RowChange.parseFrom(entry.getStoreValue())
                            .getRowDatasList()) {
                        add(
                                entry.getHeader().getTableName(),
                                row.getAfterColumnsCount() > 0 ? row.getAfterColumnsList() : row.getBeforeColumnsList(),
                                sink);
                    }
                }
            }
        }

        private void add(String name, List<CanalEntry.Column> columns, Sink sink) {
            ArrowSetters table = table(
                    name,
                    fresh -> columns.forEach(column -> fresh.addCanalColumn(column.getName(), column.getMysqlType())));
            for (int i = 0; i < columns.size(); i++) {
                CanalEntry.Column column = columns.get(i);
                if (!column.getIsNull()) {
                    table.set(i, table.isText(i) ? column.getValueBytes().toByteArray() : column.getValue());
                }
            }
            table.endRow(sink);
        }
    }

    static final class Fastjson extends ArrowPeers {
        private final Map<String, String[]> names = new HashMap<>();

        @Override
        public void read(byte[] json, Sink sink) {
            FlatMessage message = JSON.parseObject(json, FlatMessage.class);
            ArrowSetters table =
                    table(message.getTable(), fresh -> message.getMysqlType().forEach(fresh::addCanalColumn));
            String[] columns = names.computeIfAbsent(
                    message.getTable(), name -> message.getMysqlType().keySet().toArray(new String[0]));
            for (Map<String, String> row : message.getData()) {
                for (int i = 0; i < columns.length; i++) {
                    table.set(i, row.get(columns[i]));
                }
                table.endRow(sink);
            }
        }
    }

    /** It reads each envelope into the objects of the one before. */
    static final class Avro extends ArrowPeers {
        private static final int PREFIX = 5;

        private final Map<Integer, Envelopes> byId = new HashMap<>();
        private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

        @Override
        public void read(byte[] message, Sink sink) throws IOException {
            if (message.length > 0) {
                int id = ByteBuffer.wrap(message).getInt(1);
                Envelopes envelopes = byId.get(id);
                if (envelopes == null) {
                    envelopes = new Envelopes(id, new Schema.Parser().parse(AvroWorkloads.schema("" + id)));
                    byId.put(id, envelopes);
                }
                envelopes.add(
                        DecoderFactory.get().binaryDecoder(message, PREFIX, message.length - PREFIX, decoder), sink);
            }
        }

        private final class Envelopes {
            private final GenericDatumReader<GenericRecord> reader;
            private final ArrowSetters table;
            private final boolean deletesHoldOnlyKey;
            private @Nullable GenericRecord last;

            Envelopes(int id, Schema schema) {
                reader = new GenericDatumReader<>(schema, schema, AvroLibraryContender.FAST);
                List<Schema.Field> fields = AvroLibraryContender.present(
                                schema.getField("after").schema())
                        .getFields();
                table = table(
                        id,
                        fresh -> fields.forEach(field ->
                                fresh.addAvroColumn(field.name(), AvroLibraryContender.present(field.schema()))));
                deletesHoldOnlyKey = AvroLibraryContender.isOfPostgres(schema);
            }

            void add(BinaryDecoder datum, Sink sink) throws IOException {
                last = reader.read(last, datum);
                boolean isDelete = last.get(1) == null;
                GenericRecord row = (GenericRecord) last.get(isDelete ? 0 : 1);
                for (int i = 0, width = isDelete && deletesHoldOnlyKey ? 1 : table.width(); i < width; i++) {
                    table.set(i, row.get(i));
                }
                table.endRow(sink);
            }
        }
    }
}
