package io.changewire.benchmarks;

import io.changewire.Framing;
import io.changewire.WireMessage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/**
 * Writes the files that {@code benchmarks/command-line} times, named {@code TABLE.FORMAT}. The arguments are a folder, a
 * size in bytes and a regular expression that picks among the names.
 *
 * <p>A table's changes are repeated until their Canal JSON has that size. A format that is more compact holds as many
 * changes, and one that is less so is cut to the size. At size 0 a file holds only its first few messages.
 */
public final class CommandLineInputs {
    private static final String MEASURE = "canal-json";
    private static final int FEW_MESSAGES = 20;

    private CommandLineInputs() {}

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        long size = Long.parseLong(args[1]);
        Pattern picked = Pattern.compile(args[2]);
        Map<String, Supplier<List<byte[]>>> inputs = inputs();
        for (Map.Entry<String, Supplier<List<byte[]>>> input : inputs.entrySet()) {
            String name = input.getKey();
            if (picked.matcher(name).find()) {
                List<byte[]> messages = input.getValue().get();
                Supplier<List<byte[]>> measure =
                        inputs.getOrDefault(name.replaceFirst("\\..*", '.' + MEASURE), List::of);
                long times = size / Math.max(bytes(messages), bytes(measure.get())) + 1;
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(folder.resolve(name)))) {
                    if (name.endsWith(".avro")) {
                        writeContainer(messages.get(0), size == 0 ? 0 : times, out);
                    } else {
                        Framing framing = name.contains("-json") ? Framing.lines() : Framing.frames();
                        int few = name.endsWith("protobuf") ? 1 : FEW_MESSAGES;
                        write(size == 0 ? messages.subList(0, few) : messages, times, framing, out);
                    }
                }
            }
        }
    }

    private static Map<String, Supplier<List<byte[]>>> inputs() {
        Map<String, Supplier<List<byte[]>>> inputs = new LinkedHashMap<>();
        for (String table : List.of("orders", "wide")) {
            String scenario = "perf-" + table;
            inputs.put(table + ".canal-protobuf", () -> Suites.messages(scenario, ProtobufSuite.CAPTURE));
            inputs.put(table + ".canal-json", () -> Suites.messages(scenario, CanalJsonSuite.CAPTURE));
            inputs.put(table + ".avro-confluent", () -> Suites.messages(scenario, AvroWorkloads.CAPTURE));
            inputs.put(table + ".avro", () -> AvroWorkloads.containers(scenario, "null"));
        }
        for (String capture : List.of("debezium-json", "debezium-json-noschema", "maxwell-json")) {
            inputs.put("orders." + capture, () -> Suites.messages("perf-orders", capture + ".jsonl"));
        }
        inputs.put("orders.ogg-json", OggMessages::orders);
        for (Comparison format : UnseenSuite.all()) {
            String suffix = format.title().replace("debezium-json", "debezium-json-noschema");
            format.workloads()
                    .forEach((table, messages) ->
                            inputs.put(table.toLowerCase(Locale.ROOT).replace(' ', '-') + '.' + suffix, messages));
        }
        return inputs;
    }

    private static long bytes(List<byte[]> messages) {
        return messages.stream().mapToLong(message -> message.length).sum();
    }

    private static void write(List<byte[]> messages, long times, Framing framing, OutputStream out) throws IOException {
        for (long time = 0; time < times; time++) {
            for (byte[] message : messages) {
                framing.write(WireMessage.of(message), out);
            }
        }
    }

    /** Repeats a container's records, or at 0 times keeps its first few records. */
    private static void writeContainer(byte[] container, long times, OutputStream out) throws IOException {
        try (var first = AvroWorkloads.open(container);
                DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.create(first.getSchema(), out);
            for (int record = 0; times == 0 && record < FEW_MESSAGES; record++) {
                file.append(first.next());
            }
            for (long time = 0; time < times; time++) {
                // Record by record, so that the blocks have Avro's default size.
                try (var again = AvroWorkloads.open(container)) {
                    for (Object record : again) {
                        file.append(record);
                    }
                }
            }
        }
    }
}
