package io.changewire.benchmarks;

import io.changewire.testing.TestData;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The suites that {@code benchmarks/run} knows, the headline first. */
final class Suites {
    static final Map<String, Supplier<List<Comparison>>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("protobuf", ProtobufSuite::headline);
        ALL.put("protobuf-edges", ProtobufSuite::edges);
        ALL.put("canal-json", CanalJsonSuite::headline);
        ALL.put("canal-json-edges", CanalJsonSuite::edges);
        ALL.put("other-json", OtherJsonSuite::headline);
        ALL.put("avro", AvroSuite::headline);
        ALL.put("avro-edges", AvroSuite::edges);
        ALL.put("flattened", FlattenedSuite::all);
        ALL.put("unseen", UnseenSuite::all);
        // A method reference would link the class, and an engine's class path can lack the libraries that it names.
        ALL.put("kafka", () -> KafkaSuite.headline());
        ALL.put("kafka-unseen", () -> KafkaSuite.unseen());
        ALL.put("arrow", () -> ArrowSuite.all());
        ALL.put("hiding", () -> HidingSuite.all());
        ALL.put("files", () -> FileSuite.all());
        ALL.put("each-format", Suites::eachFormat);
    }

    private Suites() {}

    /** A suite of this module, or one that needs an engine's class path and is named by its class. */
    static List<Comparison> named(String name) {
        Supplier<List<Comparison>> suite = name.contains(".") ? load(name) : ALL.get(name);
        if (suite == null) {
            throw new IllegalArgumentException("No suite '" + name + "'; there are " + ALL.keySet());
        }
        return suite.get();
    }

    @SuppressWarnings("unchecked")
    private static Supplier<List<Comparison>> load(String className) {
        try {
            return Class.forName(className)
                    .asSubclass(Supplier.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("No suite of class " + className, e);
        }
    }

    /** Every value of {@code perf-orders} in each format, against the fastest peer: short enough for every {@link Condition}. */
    static List<Comparison> eachFormat() {
        return List.of(
                orders("canal-protobuf", ProtobufSuite.headline().get(0), 1),
                orders("canal-json", CanalJsonSuite.headline().get(0), 1),
                orders("debezium-json", OtherJsonSuite.headline().get(1), 2),
                orders("maxwell-json", OtherJsonSuite.headline().get(2), 2),
                orders("avro-confluent", AvroSuite.headline().get(0), 1));
    }

    private static Comparison orders(String format, Comparison whole, int peer) {
        return new Comparison(
                format,
                Map.of("perf-orders", whole.workloads().values().iterator().next()),
                List.of(whole.sides().get(0), whole.sides().get(peer)),
                whole.normalize(),
                whole.inAnyOrder());
    }

    /** The four captured workloads in one format. */
    static Map<String, Supplier<List<byte[]>>> captured(String file) {
        Map<String, Supplier<List<byte[]>>> workloads = new LinkedHashMap<>();
        for (String scenario : List.of("perf-orders", "perf-wide", "perf-bulk", "perf-many-tables")) {
            workloads.put(scenario, () -> messages(scenario, file));
        }
        return workloads;
    }

    /** What the means are of: the captured workloads, the text-rich one, and in Debezium's Avro also PostgreSQL's. */
    static Map<String, Supplier<List<byte[]>>> workloads(String file) {
        Map<String, Supplier<List<byte[]>>> workloads = captured(file);
        workloads.put(Catalog.NAME, () -> messages(Catalog.NAME, file));
        if (file.equals(AvroWorkloads.CAPTURE)) {
            workloads.put("pg-perf", () -> messages("pg-perf", file));
        }
        return workloads;
    }

    static List<byte[]> messages(String scenario, String file) {
        if (scenario.equals(Catalog.NAME)) {
            return switch (file) {
                case ProtobufSuite.CAPTURE -> CatalogMessages.packets();
                case CanalJsonSuite.CAPTURE -> JsonVariants.of(CatalogMessages.packets());
                default -> CatalogMessages.envelopes();
            };
        }
        return TestData.messages(TestData.capture(scenario, file));
    }
}
