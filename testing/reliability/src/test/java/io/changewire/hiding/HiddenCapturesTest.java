package io.changewire.hiding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.testing.Hmac;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code exclude-columns} and {@code hash-columns} on what the real producers wrote. */
class HiddenCapturesTest {
    // A long capture repeats its few tables.
    private static final int MESSAGES_OF_LONG_CAPTURE = 20;

    static List<Path> captures() {
        String[] producers = {"canal-", "debezium-", "maxwell-"};
        return Stream.concat(TestData.captures(producers).stream(), TestData.postgresCaptures(producers).stream())
                .filter(file -> !TestData.name(file).matches(".*-(keys|headers|unwrap)\\b.*"))
                .toList();
    }

    static Stream<Path> typedCaptures() {
        return TestData.captures("canal-protobuf.", "canal-json.", "debezium-json.", "debezium-avro.").stream()
                .filter(file -> TestData.scenario(file).matches("basic|types|timezone"));
    }

    static Stream<Path> capturesWithQueries() {
        return captures().stream().filter(file -> TestData.scenario(file).equals("rows-query"));
    }

    private static List<ChangeEvent> decode(Path capture, Map<String, String> more) {
        Map<String, String> options = new HashMap<>(TestData.options(capture));
        options.putAll(Map.of("repeated-times", "earlier", "hash-key", Hmac.KEY));
        options.putAll(more);
        Path schemas = capture.resolveSibling("debezium-avro-schemas");
        if (Files.exists(schemas)) {
            options.put("schema-dir", schemas.toString());
        }
        return TestData.decodeAll(
                Codecs.decoder("auto", options),
                TestData.messages(capture).stream()
                        .limit(TestData.scenario(capture).contains("perf") ? MESSAGES_OF_LONG_CAPTURE : Long.MAX_VALUE)
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("captures")
    void everythingElseStaysAsItWas(Path capture) {
        List<ChangeEvent> plain = decode(capture, Map.of());
        Set<String> excluded = columnsAt(1, plain);
        Set<String> hashed = columnsAt(2, plain);

        List<ChangeEvent> hidden =
                decode(capture, Map.of("exclude-columns", list(excluded), "hash-columns", list(hashed)));

        assertThat(hidden).hasSameSizeAs(plain);
        for (int i = 0; i < plain.size(); i++) {
            Map<String, String> extras = new HashMap<>(plain.get(i).source().extras());
            extras.keySet().removeAll(Set.of("query", "message.content", "table-definition"));
            if (plain.get(i).kind() == ChangeEvent.Kind.SCHEMA_CHANGE) {
                Map<String, String> notes = new HashMap<>(hidden.get(i).source().extras());
                notes.keySet().retainAll(Set.of("excluded-columns", "hashed-columns"));
                extras.putAll(notes);
            }
            assertThat(hidden.get(i).source())
                    .isEqualTo(plain.get(i).source().toBuilder().extras(extras).build());
            if (plain.get(i) instanceof RowChange change) {
                RowChange without = (RowChange) hidden.get(i);
                compare(change.before(), without.before(), excluded, hashed);
                compare(change.after(), without.after(), excluded, hashed);
            }
        }
    }

    private static Set<String> columnsAt(int index, List<ChangeEvent> events) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.add("none");
        TestData.rows(events).stream()
                .filter(change -> change.schema().size() > index)
                .forEach(change -> names.add(change.schema().column(index).name()));
        return names;
    }

    private static String list(Set<String> names) {
        return names.stream().map(name -> '`' + name.replace("`", "``") + '`').collect(Collectors.joining(","));
    }

    private static void compare(RowImage plain, RowImage hidden, Set<String> excluded, Set<String> hashed) {
        assertThat(hidden == null).isEqualTo(plain == null);
        for (Column column : plain == null ? List.<Column>of() : plain.schema().columns()) {
            String name = column.name();
            String text = text(plain, name);
            if (excluded.contains(name)) {
                assertThat(hidden.schema().indexOf(name)).isNegative();
            } else if (hashed.contains(name) && text.startsWith("=")) {
                assertThat(hidden.getString(name)).matches("[0-9a-f]{64}");
            } else {
                assertThat(text(hidden, name)).as(name).isEqualTo(text);
            }
        }
    }

    private static String text(RowImage row, String column) {
        try {
            return !row.isPresent(column) ? "absent" : row.get(column) == null ? "null" : "=" + row.getString(column);
        } catch (DecodeException e) {
            return "bad";
        }
    }

    @ParameterizedTest
    @MethodSource("typedCaptures")
    void everyFormatGivesTheHashOfTheDatabasesValue(Path capture) {
        List<RowChange> hashed = TestData.rows(decode(capture, Map.of("hash-columns", "*")));
        List<RecordedChange> truth = RecordedChange.all(TestData.scenario(capture));
        Map<String, Map<String, String>> types = new HashMap<>();
        Set<String> faults = new TreeSet<>();

        assertThat(hashed.size()).isEqualTo(truth.size());
        for (int i = 0; i < truth.size(); i++) {
            RecordedChange change = truth.get(i);
            if (change.types() != null) {
                types.put(change.table(), change.types());
            }
            for (Map.Entry<String, String> value : change.row().entrySet()) {
                String type = types.get(change.table()).get(value.getKey());
                String expected = value.getValue() == null ? null : hashOf(type, value.getValue());
                if (!Objects.equals(hashed.get(i).row().get(value.getKey()), expected)) {
                    faults.add(change.table() + "." + value.getKey() + " " + type + " " + value.getValue());
                }
            }
        }
        // Debezium changes these values. Canal cannot tell that this time is the later of two in Shanghai.
        faults.removeIf(fault -> TestData.name(capture).startsWith("debezium")
                ? fault.matches(".* (back.slash|18446744073709551615|9223372036854775808)")
                : fault.endsWith("1988-09-10 17:30:00.000000"));
        assertThat(faults).isEmpty();
    }

    /** The manual's rule, on the database's own text. */
    private static String hashOf(String type, String text) {
        if (type.matches("(.*int|decimal|float|double|year|bit)(\\(.*| .*)?")
                && !type.matches(".*point")
                && text.matches("[-+.e\\d]+")) {
            return Hmac.of(new BigDecimal(text).stripTrailingZeros().toPlainString());
        }
        if (type.matches("(.*blob|.*binary|geometry.*|.*point|.*linestring|.*polygon)(\\(.*)?")
                && text.matches("([0-9A-F]{2})*+")) {
            return Hmac.of(HexFormat.of().parseHex(text));
        }
        return Hmac.of(type.matches("(date)?time.*") && text.contains(".") ? text.replaceFirst("\\.?0*$", "") : text);
    }

    @ParameterizedTest
    @MethodSource("capturesWithQueries")
    void theValueIsInNoTextNoStoredFormAndNoOutput(Path capture) throws IOException {
        assertThat(everyFormOf(decode(capture, Map.of()))).contains("hello");
        for (String option : List.of("exclude-columns", "hash-columns")) {
            assertThat(everyFormOf(decode(capture, Map.of(option, "note.body"))))
                    .doesNotContain("hello");
        }
    }

    private static String everyFormOf(List<ChangeEvent> events) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (ObjectOutputStream stored = new ObjectOutputStream(all)) {
            stored.writeObject(events);
        }
        for (String format : List.of("json", "canal-json", "canal-protobuf", "debezium-json")) {
            var encoder = Codecs.encoder(format, Map.of("time-zone", "UTC"));
            encoder.encode(events.stream()
                            .filter(event -> encoder.supports(event.kind()))
                            .toList())
                    .forEach(message -> all.writeBytes(message.toByteArray()));
        }
        return events + all.toString(ISO_8859_1);
    }
}
