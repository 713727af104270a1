package io.changewire.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.UnavailableException;
import io.changewire.testing.TestData;
import io.changewire.testing.Truth;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every vector equals the getters, on every capture and on seeded damage to it, wherever the batches are cut. */
class CapturesTest {
    private static final int MOST_MESSAGES = 200;

    /** The changes that were added and not yet delivered, by their number in the order. */
    private final Map<Long, RowChange> waiting = new HashMap<>();

    private final Set<String> textColumns = new HashSet<>();
    private long sequence;
    private int delivered;

    static Stream<Path> captures() {
        String[] formats = {"canal-", "debezium-json", "debezium-avro", "maxwell-json"};
        return Stream.concat(TestData.captures(formats).stream(), TestData.postgresCaptures(formats).stream())
                .filter(capture -> !TestData.name(capture).matches(".*(keys|headers).*"));
    }

    private static ChangeDecoder decoder(Path capture) {
        String name = TestData.name(capture);
        String scenario = TestData.scenario(capture);
        Map<String, String> options = new HashMap<>(TestData.options(capture));
        options.put("repeated-times", "earlier");
        if (name.contains("unwrap")) {
            options.putAll(Map.of("flattened-by", "debezium", "tombstones-as-deletes", "false"));
        }
        if ((name.contains("noschema") || name.startsWith("maxwell")) && scenario.equals("types")) {
            options.put("column-types", Truth.columnTypes(scenario).get(0));
        }
        if (name.startsWith("debezium-avro")) {
            options.put(
                    "schema-dir",
                    capture.resolveSibling("debezium-avro-schemas").toString());
            return Codecs.decoder("avro-confluent", options);
        }
        return Codecs.decoder(
                name.contains(".frames") ? "canal-protobuf" : name.replaceFirst("json.*", "json"), options);
    }

    private static List<byte[]> messages(Path capture) {
        List<byte[]> all = TestData.messages(capture);
        boolean hasLargePackets = TestData.scenario(capture).startsWith("perf") && all.size() < MOST_MESSAGES;
        return all.subList(0, Math.min(all.size(), hasLargePackets ? 5 : MOST_MESSAGES));
    }

    @ParameterizedTest
    @MethodSource("captures")
    void everyVectorEqualsTheGetters(Path capture) {
        ChangeDecoder decoder = decoder(capture);
        List<byte[]> messages = messages(capture).stream()
                .filter(message -> isReadable(decoder, message))
                .toList();
        int rows = TestData.rows(TestData.decodeAll(decoder, messages)).size();

        // A column with a zero date or a NaN is refused, and then taken as text, as the error advises.
        List<DecodeException> refusals = addAll(decoder, messages, new Random(1));
        while (!refusals.isEmpty()) {
            for (DecodeException refusal : refusals) {
                assertThat(refusal.reason()).matches("Arrow's .*(zero or impossible date|NaN or infinite)");
                textColumns.add(refusal.column().orElseThrow());
            }
            refusals = addAll(decoder, messages, new Random(1));
        }

        assertThat(delivered).isEqualTo(rows);
    }

    /** A few captures show Canal with a stale definition of a table. */
    private static boolean isReadable(ChangeDecoder decoder, byte[] message) {
        List<RowChange> rows = TestData.rows(decoder.decode(message));
        try {
            rows.forEach(RowChange::checkValues);
            return true;
        } catch (DecodeException e) {
            return false;
        }
    }

    @ParameterizedTest
    @MethodSource("captures")
    void aDamagedMessageAddsWhatTheGettersReadOrNothing(Path capture) {
        Random random = new Random(2);
        List<byte[]> messages = messages(capture).stream()
                .filter(message -> message.length > 0 && message.length < 1 << 16)
                .toList();
        List<byte[]> damaged = new ArrayList<>();
        for (int bytes = 0; !messages.isEmpty() && bytes < 1 << 17; ) {
            byte[] message = messages.get(random.nextInt(messages.size())).clone();
            int at = random.nextInt(message.length);
            message[at] = random.nextBoolean() ? (byte) ('0' + random.nextInt(10)) : (byte) random.nextInt();
            damaged.add(message);
            bytes += message.length;
        }

        addAll(decoder(capture), damaged, random);

        assertThat(waiting).isEmpty();
    }

    private List<DecodeException> addAll(ChangeDecoder decoder, List<byte[]> messages, Random random) {
        List<DecodeException> refusals = new ArrayList<>();
        sequence = 0;
        delivered = 0;
        try (BufferAllocator allocator = new RootAllocator();
                ArrowBatcher batcher = ArrowBatcher.builder(decoder, allocator, this::check)
                        .beforeImages()
                        .sourceFacts()
                        .asText((table, column) -> textColumns.contains(column.name()))
                        .maxRows(1 + random.nextInt(200))
                        .build()) {
            for (byte[] message : messages) {
                try {
                    add(batcher, decoder.decode(message), message);
                } catch (DecodeException e) {
                    refusals.add(e);
                } catch (UnavailableException damagedSchemaId) {
                    continue;
                }
                if (random.nextInt(50) == 0) {
                    batcher.flush();
                }
            }
        }
        assertThat(waiting).isEmpty();
        return refusals;
    }

    private void add(ArrowBatcher batcher, List<ChangeEvent> events, byte[] message) {
        for (int i = 0; i < events.size(); i++) {
            if (events.get(i) instanceof RowChange change) {
                waiting.put(sequence + i, change);
            }
        }
        try {
            batcher.add(message);
            sequence += events.size();
        } finally {
            waiting.keySet().removeIf(number -> number >= sequence);
        }
    }

    private void check(TableBatch batch) {
        List<Field> fields = batch.vectors().getSchema().getFields();
        List<Field> columns = fields.subList(fields.size() - batch.schema().size(), fields.size());
        for (Map<String, Object> row : Vectors.rows(batch)) {
            RowChange change = waiting.remove((Long) row.remove("_seq"));
            RowImage before = change.operation() == Operation.UPDATE ? change.before() : null;
            Map<String, Object> expected = Vectors.expected(change.row(), columns);
            expected.put("_op", change.operation().name().toLowerCase(Locale.ROOT));
            expected.put("_absent", absent(change.row()));
            expected.put("_time", change.source().time().orElse(null));
            expected.put("_gtid", change.source().gtid().orElse(null));
            expected.put("_snapshot", change.isSnapshot());
            if (!columns.isEmpty()) {
                expected.put("_before", before == null ? null : Vectors.expected(before, columns));
                expected.put("_before_absent", before == null ? List.of() : absent(before));
            }
            assertThat(batch.schema()).isEqualTo(change.schema());
            assertThat(row).containsAllEntriesOf(expected);
            delivered++;
        }
    }

    private static List<String> absent(RowImage row) {
        return row.schema().columns().stream()
                .map(column -> column.name())
                .filter(name -> !row.isPresent(name))
                .toList();
    }
}
