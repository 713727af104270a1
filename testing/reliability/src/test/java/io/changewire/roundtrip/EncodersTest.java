package io.changewire.roundtrip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.EncodeException;
import io.changewire.Heartbeat;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.avro.AvroEncoderProvider;
import io.changewire.testing.TestData;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever an encoder writes reads back with the same values. What it cannot write, it refuses. */
class EncodersTest {
    // A long capture repeats its few tables.
    private static final int MESSAGES_OF_LONG_CAPTURE = 20;
    /** What a format cannot hold. Any other refusal is a fault. */
    private static final Pattern LIMITS = Pattern.compile(
            "NaN|zero|infinite|kind (ARRAY|MAP)|838:59:59|0 to 9999|clocks repeat|update of the key|avro.*did not log"
                    + "|avro.*(List|Map).*column-types|key.* (not text|must be strings)");

    @SuppressWarnings("ImmutableEnumChecker") // The options come from Map.of.
    enum Target {
        CANAL_JSON("canal-json", Map.of("partial-rows", "true")),
        CANAL_PROTOBUF("canal-protobuf", Map.of()),
        DEBEZIUM_JSON("debezium-json", Map.of("partial-rows", "true")),
        SQL_SPELLING("debezium-json", Map.of("partial-rows", "true", "spelling", "sql")),
        DEBEZIUMS_SPELLING("debezium-json", Map.of("partial-rows", "true", "spelling", "debezium")),
        AVRO("avro", Map.of("changes-as-rows", "true"));

        private final String format;
        private final Map<String, String> options;

        Target(String format, Map<String, String> options) {
            this.format = format;
            this.options = options;
        }

        /** Encodes a change and decodes it again. */
        UnaryOperator<RowChange> trip(Map<String, String> zone) {
            if (this != AVRO) {
                return trip(zone, zone);
            }
            Map<RowSchema, UnaryOperator<RowChange>> bySchema = new HashMap<>();
            return change -> bySchema.computeIfAbsent(
                            change.schema(),
                            rows -> trip(zone, with(zone, Map.of("schema", AvroEncoderProvider.schemaOf(rows)))))
                    .apply(change);
        }

        private UnaryOperator<RowChange> trip(Map<String, String> zone, Map<String, String> ofDecoder) {
            ChangeEncoder encoder =
                    Codecs.encoder(format, with(Map.of("time-zone", zone.getOrDefault("time-zone", "UTC")), options));
            ChangeDecoder decoder = Codecs.decoder(format, ofDecoder);
            return change ->
                    (RowChange) decoder.decode(encoder.encode(change).get(0)).get(0);
        }
    }

    private static Map<String, String> with(Map<String, String> some, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(more);
        return all;
    }

    static List<Path> captures() {
        String[] producers = {"canal-", "debezium-", "maxwell-"};
        return Stream.concat(TestData.captures(producers).stream(), TestData.postgresCaptures(producers).stream())
                .filter(file -> !TestData.name(file).matches(".*-(keys|headers|unwrap|transactions)\\b.*"))
                .toList();
    }

    private static Map<String, String> zoneOf(Path capture) {
        return with(TestData.options(capture), Map.of("repeated-times", "earlier"));
    }

    private static List<RowChange> rowsOf(Path capture) {
        Path schemas = capture.resolveSibling("debezium-avro-schemas");
        Map<String, String> options =
                with(zoneOf(capture), Files.exists(schemas) ? Map.of("schema-dir", schemas.toString()) : Map.of());
        return TestData.rows(TestData.decodeAll(
                Codecs.decoder("auto", options),
                TestData.messages(capture).stream()
                        .limit(TestData.scenario(capture).contains("perf") ? MESSAGES_OF_LONG_CAPTURE : Long.MAX_VALUE)
                        .toList()));
    }

    @ParameterizedTest
    @MethodSource("captures")
    void everyRowOfEveryCaptureReadsBackOrIsRefused(Path capture) {
        List<RowChange> rows =
                rowsOf(capture).stream().filter(EncodersTest::isReadable).toList();
        Set<String> faults = new TreeSet<>();

        for (Target target : Target.values()) {
            UnaryOperator<RowChange> trip = target.trip(zoneOf(capture));
            for (RowChange change : rows) {
                try {
                    differences(change, trip.apply(change), target).forEach(it -> faults.add(target + " " + it));
                } catch (EncodeException e) {
                    if (!LIMITS.matcher(e.getMessage()).find()) {
                        faults.add(e.getMessage());
                    }
                } catch (DecodeException e) {
                    faults.add(target + " " + e.getMessage());
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    /** Some captures hold a value that their producer garbled, which no encoder can be given. */
    private static boolean isReadable(RowChange change) {
        try {
            change.checkValues();
            return true;
        } catch (DecodeException e) {
            return false;
        }
    }

    private static List<String> differences(RowChange sent, RowChange back, Target target) {
        List<String> differences = new ArrayList<>();
        compare(sent.row(), back.row(), target, differences);
        if (target == Target.AVRO) {
            return differences;
        }
        if (sent.operation() != back.operation() || !fullName(sent.table()).equals(fullName(back.table()))) {
            differences.add(sent.table() + " has another operation or name");
        }
        if (sent.before() != null && back.before() != null) {
            compare(sent.before(), back.before(), target, differences);
        } else if (back.before() != null
                || (sent.before() != null && !sent.before().toMap().isEmpty())) {
            differences.add(sent.table() + " has gained or lost its before-image");
        }
        return differences;
    }

    private static String fullName(TableId table) {
        return table.database() + "." + (table.schema().isEmpty() ? "" : table.schema() + ".") + table.name();
    }

    private static void compare(RowImage sent, RowImage back, Target target, List<String> differences) {
        for (int index = 0; index < sent.size(); index++) {
            Column column = sent.schema().column(index);
            // Avro adjusts names, so it goes by order.
            String name = target == Target.AVRO ? back.schema().column(index).name() : column.name();
            if (sent.isPresent(index) != back.isPresent(name)) {
                differences.add(sent.schema().table() + " " + column + " is present on one side only");
            } else if (sent.isPresent(index) && !isSame(sent, index, back, name)) {
                differences.add(sent.schema().table() + " " + column + ": " + sent.getString(index) + " became "
                        + back.getString(name));
            }
        }
    }

    private static boolean isSame(RowImage sent, int index, RowImage back, String name) {
        Object value = sent.get(index);
        Object other = back.get(name);
        if (value == null || other == null) {
            return value == null && other == null;
        }
        // MySQL's BOOLEAN is a number, and a column without a type can only come back as its text.
        if (value instanceof Boolean truth) {
            return truth == back.getBoolean(name);
        }
        if (sent.schema().column(index).type().kind() == Kind.ANY) {
            if (value instanceof BigDecimal number) {
                return number.compareTo(back.getDecimal(name)) == 0;
            }
            return String.valueOf(sent.getString(index)).equals(back.getString(name));
        }
        return comparable(value).equals(comparable(other));
    }

    private static Object comparable(Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return new BigDecimal(value.toString());
        }
        return value instanceof byte[] bytes
                ? List.of("bytes", HexFormat.of().formatHex(bytes))
                : value instanceof List<?> list
                        ? list.stream()
                                .map(item -> item == null ? List.of() : comparable(item))
                                .toList()
                        : value;
    }

    @Test
    void untypedNumbersKeepTheirDigitsInAvro() {
        assertThat(TestData.rows(TestData.decodeAll(
                        Codecs.decoder("auto"), TestData.caseMessages("convert-untyped-to-avro.jsonl"))))
                .map(Target.AVRO.trip(Map.of()))
                .map(change -> change.row().getString("v"))
                .containsExactly("10.50", "9223372036854775808", "131072.25", "1048576.25");
    }

    private static RowChange keyChangeWithout(String absent) {
        RowSchema schema = RowSchema.builder(TableId.of("db", "doc"))
                .column("id", Kind.INT)
                .column("body", Kind.INT)
                .column("note", Kind.INT)
                .key("id")
                .build();
        String present = absent.equals("body") ? "note" : "body";
        RowImage.Builder row = RowImage.builder(schema).set(present, 0);
        return RowChange.update(row.set("id", 1).build(), row.set("id", 2).build())
                .build();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AVRO")
    void aChangeOfKeyThatCannotBeSplitStaysSoOrIsRefused(Target target) {
        List<RowChange> changes = new ArrayList<>(List.of(keyChangeWithout("body"), keyChangeWithout("note")));
        // One under MINIMAL, and one under NOBLOB.
        rowsOf(TestData.capture("minimal-image", "canal-protobuf.frames")).stream()
                .filter(change -> change.operation() == Operation.UPDATE)
                .filter(change -> change.row().isPresent("id") && change.isChanged("id"))
                .forEach(changes::add);

        assertThat(changes).hasSize(4).allSatisfy(change -> {
            assertThatThrownBy(change::splitKeyChange).isInstanceOf(NoSuchElementException.class);
            assertThatThrownBy(() -> target.trip(Map.of()).apply(change).splitKeyChange())
                    .isInstanceOfAny(NoSuchElementException.class, EncodeException.class);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aWholeRowThatLooksLikePostgresFillersStaysWhole(Target target) {
        RowSchema schema = RowSchema.builder(new TableId("db", "public", "account"))
                .column("id", Kind.INT)
                .column("owner", Kind.TEXT)
                .column("opened", Kind.DATE)
                .column("note", Kind.TEXT)
                .build();
        RowImage row = RowImage.builder(schema)
                .set("id", 0)
                .set("owner", "")
                .set("opened", LocalDate.EPOCH)
                .set("note", null)
                .build();

        assertThat(target.trip(Map.of()).apply(RowChange.delete(row).build()).row())
                .isEqualTo(row);
    }

    @ParameterizedTest
    @EnumSource
    void aTimeInARepeatedHourPassesAsTextAndNeverAsAnInstant(Target target) {
        Map<String, String> zone = Map.of("time-zone", "America/New_York");
        RowChange change = (RowChange)
                Codecs.decoder("canal-json", zone).decode("""
                    {"type":"INSERT","database":"d","table":"t","mysqlType":{"at":"timestamp"},
                     "data":[{"at":"2024-11-03 01:30:00"}]}""".getBytes(UTF_8)).get(0);

        if (target.format.startsWith("canal")) {
            assertThat(target.trip(zone).apply(change).row().getString("at")).isEqualTo("2024-11-03 01:30:00");
        }
        assertThatThrownBy(() -> target.trip(zone).apply(change).row().getInstant("at"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("repeated-times");
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json.jsonl", "maxwell-json.jsonl", "canal-protobuf.frames"})
    void aMinimalImageThatShowsNoGapIsRefusedOnceAnInsertHasNamedTheColumns(String file) {
        List<RowChange> rows = rowsOf(TestData.capture("minimal-image", file));
        // The workload's first update, its change of key and its delete.
        for (int minimal : new int[] {3, 7, 8}) {
            List<RowChange> changes = List.of(rows.get(0), rows.get(minimal));
            for (String format : List.of("canal-json", "debezium-json")) {
                assertThatThrownBy(() -> Codecs.encoder(format).encode(changes))
                        .isInstanceOf(EncodeException.class)
                        .hasMessageContaining("partial-rows");
                assertThat(Codecs.encoder(format, Map.of("partial-rows", "true"))
                                .encode(changes))
                        .hasSize(2);
            }
        }
    }

    @Test
    void anEventThatChangesRowsIsNeverSaidToChangeNothing() {
        List<ChangeEvent> events =
                TestData.decodeAll(Codecs.decoder("canal-json"), TestData.caseMessages("convert-drops-changes.jsonl"));

        assertThat(events).hasSize(3).noneMatch(ChangeEvent::changesNothing);
        assertThat(new Heartbeat(Source.UNKNOWN).changesNothing()).isTrue();
        assertThatThrownBy(() -> Codecs.encoder("avro").encode(events.get(2))).hasMessageContaining("out of date");
    }
}
