package io.changewire.limits;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.avro.AvroConfluentProvider;
import io.changewire.avro.AvroEncoderProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Every built-in format, with a way to put inserts on its wire. */
enum Wire {
    CANAL_PROTOBUF("canal-protobuf"),
    CANAL_JSON("canal-json"),
    DEBEZIUM_JSON("debezium-json"),
    MAXWELL_JSON("maxwell-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "database",
                            row.table().database(),
                            "table",
                            row.table().name(),
                            "type",
                            "insert",
                            "data",
                            row.row().toMap()));
        }
    },
    OGG_JSON("ogg-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "table",
                            row.table().toString(),
                            "op_type",
                            "I",
                            "after",
                            row.row().toMap()));
        }
    },
    JSON("json"),
    DMS_JSON("dms-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "data",
                            row.row().toMap(),
                            "metadata",
                            Map.of(
                                    "record-type",
                                    "data",
                                    "operation",
                                    "insert",
                                    "table-name",
                                    row.table().name())));
        }
    },
    ALIYUN_JSON("aliyun-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "schema",
                            Map.of("source", Map.of("tableName", row.table().name())),
                            "payload",
                            Map.of(
                                    "op",
                                    "INSERT",
                                    "after",
                                    Map.of("dataColumn", row.row().toMap()))));
        }
    },
    CLOUD_EVENTS("debezium-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "specversion",
                            "1.0",
                            "iodebeziumop",
                            "c",
                            "iodebeziumtable",
                            row.table().name(),
                            "data",
                            Map.of("after", row.row().toMap())));
        }
    },
    MONGODB("debezium-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(
                    rows,
                    row -> Map.of(
                            "op",
                            "c",
                            "after",
                            MAPPER.valueToTree(row.row().toMap()).toString(),
                            "source",
                            Map.of(
                                    "connector",
                                    "mongodb",
                                    "collection",
                                    row.table().name())));
        }
    },
    FLATTENED_JSON("debezium-json") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            return json(rows, row -> {
                Map<String, Object> fields = new HashMap<>(row.row().toMap());
                fields.putAll(
                        Map.of("__deleted", "false", "__table", row.table().name()));
                return fields;
            });
        }
    },
    AVRO("avro") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (EventWriter writer = Codecs.writer("avro", Map.of("compression", "null"), file)) {
                writer.write(rows);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return List.of(file.toByteArray());
        }
    },
    AVRO_CONFLUENT("avro-confluent") {
        @Override
        List<byte[]> encode(List<RowChange> rows) {
            int id = LAST_ID.incrementAndGet();
            REGISTRY.put(
                    id % REGISTRY_SIZE,
                    AvroEncoderProvider.schemaOf(rows.get(0).schema()).toString());
            return Codecs.encoder("avro").encode(rows).stream()
                    .map(datum -> ByteBuffer.allocate(5 + datum.length())
                            .put((byte) 0)
                            .putInt(id)
                            .put(datum.toByteArray())
                            .array())
                    .toList();
        }

        @Override
        ChangeDecoder decoder(Map<String, String> options) {
            return Codecs.decoder(
                    new AvroConfluentProvider(id -> REGISTRY.get(Integer.parseInt(id) % REGISTRY_SIZE)), options);
        }
    };

    private static final ObjectMapper MAPPER = new ObjectMapper();
    // Only the newest schemas, so that the registry itself does not grow in a soak.
    private static final int REGISTRY_SIZE = 4096;
    private static final Map<Integer, String> REGISTRY = new ConcurrentHashMap<>();
    private static final AtomicInteger LAST_ID = new AtomicInteger();

    private final String format;

    Wire(String format) {
        this.format = format;
    }

    /** Inserts into one table, in as few messages as the format allows. */
    List<byte[]> encode(List<RowChange> rows) {
        return Codecs.encoder(format).encode(rows).stream()
                .map(WireMessage::toByteArray)
                .toList();
    }

    ChangeDecoder decoder(Map<String, String> options) {
        return Codecs.decoder(format, options);
    }

    /** A decoder with the default limits. The formats without types are told which column is binary. */
    ChangeDecoder decoder() {
        return decoder(
                EnumSet.range(MAXWELL_JSON, FLATTENED_JSON).contains(this) && this != JSON
                        ? Map.of("column-types", "content LONGBLOB")
                        : Map.of());
    }

    private static List<byte[]> json(List<RowChange> rows, Function<RowChange, Map<String, Object>> message) {
        return rows.stream()
                .map(row -> {
                    try {
                        return MAPPER.writeValueAsBytes(new TreeMap<>(message.apply(row)));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .toList();
    }
}
