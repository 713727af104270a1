package io.changewire.benchmarks;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.WireMessage;
import io.changewire.arrow.ArrowBatcher;
import io.changewire.avro.AvroConfluentProvider;
import io.changewire.avro.AvroProvider;
import io.changewire.benchmarks.Comparison.Side;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.AvroToArrow;
import org.apache.arrow.AvroToArrowConfigBuilder;
import org.apache.arrow.AvroToArrowVectorIterator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Messages to Arrow's vectors. Each side delivers a batch when it is full, so batches run on from one pass to the next
 * as they would on a topic. Changewire also writes its columns for the operation, the order, absence and the old key.
 */
final class ArrowSuite {
    private ArrowSuite() {}

    static List<Comparison> all() {
        return List.of(
                compare(
                        "Canal protobuf to Arrow",
                        Suites.workloads(ProtobufSuite.CAPTURE),
                        () -> new Batcher(Codecs.decoder("canal-protobuf"), null),
                        new Side("Canal client", ArrowPeers.CanalClient::new, true)),
                compare(
                        "Canal JSON to Arrow",
                        Suites.workloads(CanalJsonSuite.CAPTURE),
                        () -> new Batcher(Codecs.decoder("canal-json"), null),
                        Side.of("fastjson2", ArrowPeers.Fastjson::new)),
                compare(
                        "Debezium Avro to Arrow",
                        Suites.workloads(AvroWorkloads.CAPTURE),
                        () -> new Batcher(
                                Codecs.decoder(new AvroConfluentProvider(AvroWorkloads::schema), Map.of()), null),
                        Side.of("Avro's fast reader", ArrowPeers.Avro::new)),
                compare(
                        "A file of Canal JSON to columns",
                        files(List.of("perf-orders", "perf-wide", "perf-bulk"), ArrowSuite::lines),
                        () -> new Batcher(Codecs.decoder("canal-json"), Framing.lines()),
                        Side.of("DuckDB's read_json", DuckDbContender::new)),
                compare(
                        "An Avro container to Arrow",
                        // The adapter fails on a decimal that can be NULL, which the other tables have.
                        files(List.of("perf-orders", "perf-bulk"), AvroWorkloads::plainContainer),
                        () -> new Batcher(Codecs.decoder("avro"), new AvroProvider().framing()),
                        Side.of("arrow-avro", ArrowSuite::arrowAvro)));
    }

    private static Comparison compare(
            String title, Map<String, Supplier<List<byte[]>>> workloads, Supplier<Contender> ours, Side peer) {
        return new Comparison(
                title, workloads, List.of(Side.of("Changewire", ours), peer), ArrowSuite::columnsOf, true);
    }

    private static Map<String, Supplier<List<byte[]>>> files(List<String> names, Function<String, byte[]> file) {
        Map<String, Supplier<List<byte[]>>> workloads = new LinkedHashMap<>();
        names.forEach(name -> workloads.put(name, () -> List.of(file.apply(name))));
        return workloads;
    }

    /** Eight copies of a capture, so that the fixed cost of a query is small. */
    private static byte[] lines(String scenario) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int copy = 0; copy < 8; copy++) {
            for (byte[] message : Suites.messages(scenario, CanalJsonSuite.CAPTURE)) {
                file.writeBytes(message);
                file.write('\n');
            }
        }
        return file.toByteArray();
    }

    /** A batch as the text of each of the table's columns, by name. */
    static @Nullable Object columnsOf(@Nullable Object value) {
        if (!(value instanceof VectorSchemaRoot batch)) {
            return value;
        }
        Map<String, List<@Nullable Object>> columns = new TreeMap<>();
        for (FieldVector vector : batch.getFieldVectors()) {
            List<@Nullable Object> texts = new ArrayList<>();
            for (int row = 0; row < batch.getRowCount(); row++) {
                texts.add(vector.isNull(row) ? null : textOf(vector, row));
            }
            columns.put(vector.getName(), texts);
        }
        columns.keySet().removeIf(name -> name.startsWith("_"));
        return new Comparison.Columns(columns);
    }

    private static @Nullable String textOf(FieldVector vector, int row) {
        Object value =
                vector instanceof DateDayVector days ? LocalDate.ofEpochDay(days.get(row)) : vector.getObject(row);
        return value == null
                ? null
                : value instanceof byte[] bytes
                        ? HexFormat.of().formatHex(bytes)
                        : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    /** The adapter reads data without their container, so Avro's own reader opens the blocks. */
    private static Contender arrowAvro() {
        BufferAllocator allocator = new RootAllocator();
        return (file, sink) -> {
            ByteArrayOutputStream data = new ByteArrayOutputStream(file.length);
            try (DataFileStream<GenericRecord> blocks = AvroWorkloads.open(file)) {
                while (blocks.hasNext()) {
                    var block = blocks.nextBlock();
                    data.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
                }
                try (AvroToArrowVectorIterator batches = AvroToArrow.avroToArrowIterator(
                        blocks.getSchema(),
                        DecoderFactory.get().binaryDecoder(data.toByteArray(), null),
                        new AvroToArrowConfigBuilder(allocator)
                                .setTargetBatchSize(8192)
                                .build())) {
                    while (batches.hasNext()) {
                        try (VectorSchemaRoot batch = batches.next()) {
                            sink.accept(batch);
                        }
                    }
                }
            }
        };
    }

    /** Changewire with its defaults, on messages or on the files of a framing. */
    private static final class Batcher implements Contender {
        private final ArrowBatcher batcher;
        private final @Nullable Framing framing;
        private Sink sink = batch -> {};

        Batcher(ChangeDecoder decoder, @Nullable Framing framing) {
            batcher = ArrowBatcher.of(decoder, new RootAllocator(), batch -> sink.accept(batch.vectors()));
            this.framing = framing;
        }

        @Override
        public void read(byte[] input, Sink target) throws IOException {
            sink = target;
            if (framing == null) {
                batcher.add(input);
                return;
            }
            Framing.Reader messages = framing.reader(new ByteArrayInputStream(input), input.length);
            for (WireMessage message = messages.next(); message != null; message = messages.next()) {
                batcher.add(message);
            }
            batcher.flush();
        }

        @Override
        public void finish(Sink target) {
            sink = target;
            batcher.flush();
        }
    }
}
