package io.changewire.benchmarks;

import static java.util.function.UnaryOperator.identity;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import io.changewire.avro.AvroConfluentProvider;
import io.changewire.avro.AvroProvider;
import io.changewire.avro.SchemaResolver;
import io.changewire.benchmarks.AvroLibraryContender.Reuse;
import io.changewire.benchmarks.Comparison.Side;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Formats {@code avro-confluent} and {@code avro} against {@code GenericDatumReader} with its fast reader on. */
final class AvroSuite {
    private static final String PEER = "Avro's fast reader";
    private static final String REUSING = PEER + ", reusing records";

    private AvroSuite() {}

    static List<Comparison> headline() {
        Map<String, Supplier<List<byte[]>>> captured = Suites.workloads(AvroWorkloads.CAPTURE);
        Map<String, Supplier<List<byte[]>>> files = new LinkedHashMap<>();
        Suites.captured(AvroWorkloads.CAPTURE)
                .keySet()
                .forEach(scenario -> files.put(scenario, () -> AvroWorkloads.containers(scenario, "null")));
        return List.of(
                envelopes(Work.TYPED, captured), envelopes(Work.THREE_COLUMNS, captured), containers(files), glue());
    }

    private static Comparison glue() {
        Map<String, Supplier<List<byte[]>>> workloads = new LinkedHashMap<>();
        workloads.put("perf-orders", () -> GlueMessages.orders((byte) 0));
        workloads.put("perf-orders with zlib", () -> GlueMessages.orders(GlueMessages.ZLIB));
        return new Comparison(
                "Every value in AWS Glue's framing",
                workloads,
                List.of(
                        Side.of("Changewire", () -> ours(Work.TYPED, "glue", GlueMessages::schema)),
                        Side.of(PEER, AvroLibraryContender::ofGlueEnvelopes)),
                identity());
    }

    /** Data unlike the captures, and work that the decoder cannot shorten. */
    static List<Comparison> edges() {
        Map<String, Supplier<List<byte[]>>> files = new LinkedHashMap<>();
        files.put("deflate", () -> AvroWorkloads.containers("perf-orders", "deflate"));
        files.put("three small fields", AvroWorkloads::users);
        files.put("long text and wide ids", AvroWorkloads::longText);
        files.put("arrays, maps and records", AvroWorkloads::nested);
        return List.of(
                containers(files),
                containers("The same, a block at a time", files, AvroSuite::oursOfBlocks),
                envelopes(Work.TYPED, Map.of("1,000 shards on one topic", AvroWorkloads::shards)));
    }

    private static Comparison envelopes(Work work, Map<String, Supplier<List<byte[]>>> workloads) {
        return new Comparison(
                work.title,
                workloads,
                List.of(
                        Side.of("Changewire", () -> ours(work, "avro-confluent", AvroWorkloads::schema)),
                        Side.of(PEER, () -> AvroLibraryContender.ofEnvelopes(work, Reuse.NO)),
                        Side.of(REUSING, () -> AvroLibraryContender.ofEnvelopes(work, Reuse.YES))),
                identity());
    }

    private static Comparison containers(Map<String, Supplier<List<byte[]>>> workloads) {
        return containers("Plain records from a container", workloads, AvroSuite::oursOfContainers);
    }

    private static Comparison containers(
            String title, Map<String, Supplier<List<byte[]>>> workloads, Supplier<Contender> ours) {
        return new Comparison(
                title,
                workloads,
                List.of(
                        Side.of("Changewire", ours),
                        Side.of(PEER, () -> AvroLibraryContender.ofContainers(Reuse.NO)),
                        Side.of(REUSING, () -> AvroLibraryContender.ofContainers(Reuse.YES))),
                identity());
    }

    private static Contender ours(Work work, String name, SchemaResolver schemas) {
        ChangeDecoder decoder =
                ChangewireContender.shared(name, () -> Codecs.decoder(new AvroConfluentProvider(schemas), Map.of()));
        return (message, sink) -> {
            for (ChangeEvent event : decoder.decode(message)) {
                RowChange change = (RowChange) event;
                sink.accept(change.table().name());
                RowImage row = change.row();
                if (work == Work.THREE_COLUMNS) {
                    sink.accept(row.get(0));
                    if (row.isPresent(1)) {
                        sink.accept(row.get(row.size() / 2));
                        sink.accept(row.get(row.size() - 1));
                    }
                    continue;
                }
                RowImage before = change.before();
                if (before != null && change.after() != null) {
                    readAll(before, sink);
                }
                readAll(row, sink);
            }
        };
    }

    /** Some workloads are Debezium's rows without their envelopes, which would otherwise be taken for flattened changes. */
    private static ChangeDecoder plainDecoder() {
        return Codecs.decoder("avro", Map.of("flattened-by", "none"));
    }

    private static Contender oursOfContainers() {
        ChangeDecoder decoder = plainDecoder();
        return (file, sink) -> readRows(decoder.decode(file), sink);
    }

    private static Contender oursOfBlocks() {
        ChangeDecoder decoder = plainDecoder();
        return (file, sink) -> {
            Framing.Reader blocks = new AvroProvider().framing().reader(new ByteArrayInputStream(file), file.length);
            for (WireMessage block = blocks.next(); block != null; block = blocks.next()) {
                readRows(decoder.decode(block), sink);
            }
        };
    }

    private static void readRows(List<ChangeEvent> events, Sink sink) {
        for (ChangeEvent event : events) {
            readAll(((RowChange) event).row(), sink);
        }
    }

    private static void readAll(RowImage row, Sink sink) {
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                continue;
            }
            Object value = row.get(column);
            if (value instanceof RowImage nested) {
                readAll(nested, sink);
            } else {
                sink.accept(value);
            }
        }
    }
}
