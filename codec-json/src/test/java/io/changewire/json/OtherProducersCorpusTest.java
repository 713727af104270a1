package io.changewire.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.BinlogPosition;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import io.changewire.testing.Truth;
import io.changewire.testing.Truth.Difference;
import io.changewire.testing.Truth.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Debezium's and Maxwell's captures against what the database itself recorded. */
class OtherProducersCorpusTest {
    private static final String DEBEZIUM = "debezium-json";
    private static final String MAXWELL = "maxwell-json";

    /** What Debezium itself changes. */
    private static final Map<String, List<String>> BY_DEBEZIUM = Map.of(
            // Unsigned values from 2^63 wrap round, and a backslash in a label is doubled.
            "types", List.of("t_int.c_bigint_u", "t_int.c_big_zerofill", "t_enum.c_enum_odd"),
            // Zero and impossible dates become null or other dates, and the year 0000 becomes 1900.
            "odd-values",
                    List.of("odd_date.d", "odd_date.dt", "odd_date.dt6", "odd_date.ts", "odd_date.ts3", "odd_date.y"));

    /** What Maxwell itself changes. */
    private static final Map<String, List<String>> BY_MAXWELL = Map.of(
            "types",
                    List.of(
                            // ZEROFILL is taken for signed, wide BITs overflow, and TIME is taken for a time of day.
                            "t_int.c_zerofill",
                            "t_int.c_big_zerofill",
                            "t_bit.c_bit32",
                            "t_bit.c_bit64",
                            "t_time.c_time",
                            "t_time.c_time3",
                            "t_time.c_time6",
                            // Quotes and backslashes in labels are doubled, JSON is printed afresh, and geometry is WKT
                            // without its SRID.
                            "t_enum.c_enum_odd",
                            "t_enum.c_set_odd",
                            "t_json.c_json",
                            "t_geo.c_geometry",
                            "t_geo.c_point",
                            "t_geo.c_linestring",
                            "t_geo.c_polygon",
                            "t_geo.c_multipoint",
                            "t_geo.c_collection"),
            // Partly zero and impossible dates become others, the year 0000 becomes 1900, and an invalid label null.
            "odd-values", List.of("odd_date.d", "odd_date.dt", "odd_date.dt6", "odd_date.y", "odd_enum.e"),
            // TIME is shifted by the zone of its JVM.
            "timezone", List.of("moment.t"));

    private static List<ChangeEvent> decode(String format, String scenario, String name) {
        return TestData.decodeAll(Codecs.decoder(format), TestData.messages(TestData.capture(scenario, name)));
    }

    /** Each row read with the types that its table had at the time, as a user would supply them. */
    private static List<RowChange> withTrueTypes(String format, Path capture) {
        List<String> types = Truth.columnTypes(TestData.scenario(capture));
        Map<String, ChangeDecoder> decoders = new HashMap<>();
        List<RowChange> rows = new ArrayList<>();
        for (byte[] message : TestData.messages(capture)) {
            String current = types.get(
                    Math.min(rows.size() < 100 ? Truth.rejoinKeyChanges(rows).size() : rows.size(), types.size() - 1));
            rows.addAll(TestData.rows(decoders.computeIfAbsent(
                            current, given -> Codecs.decoder(format, Map.of("column-types", given)))
                    .decode(message)));
        }
        return rows;
    }

    /** Where the rows differ. Debezium's value does not name the key. */
    private static List<String> damage(String scenario, List<RowChange> rows) {
        return Truth.compareNumerically(scenario, Truth.rejoinKeyChanges(rows)).stream()
                .filter(difference -> difference.fault() != Fault.KEY)
                .map(difference -> difference.fault() == Fault.VALUE ? difference.where() : difference.toString())
                .distinct()
                .toList();
    }

    static Stream<Path> withSchema() {
        return TestData.captures("debezium-json.", "debezium-json-transactions").stream();
    }

    @ParameterizedTest
    @MethodSource("withSchema")
    void debeziumWithItsSchemaEqualsTheTruth(Path capture) {
        String scenario = TestData.scenario(capture);

        assertThat(damage(scenario, TestData.rows(decode("auto", scenario, TestData.name(capture)))))
                .containsExactlyInAnyOrderElementsOf(BY_DEBEZIUM.getOrDefault(scenario, List.of()));
    }

    @Test
    void debeziumsOtherModesEqualTheTruth() {
        // Connect's own times have milliseconds, and hold no TIME outside a day.
        assertThat(damage("types", TestData.rows(decode(DEBEZIUM, "types", "debezium-json-altmodes.jsonl"))))
                .containsExactlyInAnyOrder(
                        "t_time.c_time", "t_time.c_time3", "t_time.c_time6", "t_time.c_datetime6", "t_enum.c_enum_odd");
    }

    static List<Path> withoutSchema() {
        return TestData.captures("debezium-json-noschema");
    }

    @ParameterizedTest
    @MethodSource("withoutSchema")
    void debeziumWithoutASchemaEqualsTheTruthGivenColumnTypes(Path capture) {
        String scenario = TestData.scenario(capture);
        List<String> expected = new ArrayList<>(BY_DEBEZIUM.getOrDefault(scenario, List.of()));
        // Knowing that a column is unsigned undoes the wrapping.
        expected.removeIf(column -> column.startsWith("t_int."));

        assertThat(damage(scenario, withTrueTypes(DEBEZIUM, capture))).containsExactlyInAnyOrderElementsOf(expected);
    }

    static Stream<Path> maxwell() {
        return TestData.captures("maxwell-json").stream()
                .filter(capture -> !TestData.scenario(capture).equals("minimal-image"));
    }

    @ParameterizedTest
    @MethodSource("maxwell")
    void maxwellEqualsTheTruthGivenColumnTypes(Path capture) {
        String scenario = TestData.scenario(capture);
        List<Difference> differences = Truth.compare(scenario, withTrueTypes(MAXWELL, capture));

        assertThat(differences.stream().map(Difference::where).distinct())
                .as("%s", differences)
                .containsExactlyInAnyOrderElementsOf(BY_MAXWELL.getOrDefault(scenario, List.of()));
    }

    @Test
    void maxwellsMinimalImagesAreTrueWhereverTheyWereLogged() {
        assertThat(Truth.compare(
                                "minimal-image",
                                withTrueTypes(MAXWELL, TestData.capture("minimal-image", "maxwell-json.jsonl")))
                        .stream()
                        .filter(difference ->
                                difference.fault() != Fault.ABSENT_BEFORE && difference.fault() != Fault.ABSENT_AFTER)
                        .map(difference -> difference.line() + " " + difference.where() + " " + difference.fault()))
                .containsExactly(
                        "4 doc BEFORE_UNKNOWN",
                        "5 doc BEFORE_UNKNOWN",
                        "6 doc BEFORE_UNKNOWN",
                        "7 doc BEFORE_UNKNOWN",
                        // Under NOBLOB a changed TEXT column is not in old, and so looks unchanged.
                        "14 doc.body VALUE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"basic", "types"})
    void fourFormatsGiveNumericallyEqualValues(String scenario) {
        ChangeDecoder auto = Codecs.decoder(
                "auto",
                Map.of(
                        "time-zone",
                        "UTC",
                        "schema-dir",
                        TestData.root()
                                .resolve("testdata/corpus/" + scenario + "/debezium-avro-schemas")
                                .toString()));
        List<List<String>> readings = Stream.of(
                        "canal-protobuf.frames", "canal-json.jsonl", "debezium-json.jsonl", "debezium-avro.frames")
                .map(name ->
                        TestData.rows(TestData.decodeAll(auto, TestData.messages(TestData.capture(scenario, name)))))
                .map(rows ->
                        rows.stream().flatMap(OtherProducersCorpusTest::cells).toList())
                .toList();

        assertThat(readings.get(0)).hasSizeGreaterThan(50);
        readings.forEach(cells -> assertThat(cells).containsExactlyElementsOf(readings.get(0)));
    }

    private static Stream<String> cells(RowChange change) {
        return Stream.of(change.before(), change.after())
                .filter(Objects::nonNull)
                .flatMap(image -> image.toMap().entrySet().stream())
                .map(cell -> Map.entry(change.table().name() + "." + cell.getKey(), numerically(cell.getValue())))
                .filter(cell -> !BY_DEBEZIUM.get("types").contains(cell.getKey()))
                .map(cell -> change.operation() + " " + cell);
    }

    private static String numerically(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return "" + ((Number) value).doubleValue();
        }
        return Arrays.deepToString(new Object[] {value instanceof Boolean truth ? (truth ? "1" : "0") : value});
    }

    @Test
    void debeziumsKeyComesFromTheMessagesKey() {
        List<byte[]> keys = TestData.messages(TestData.capture("basic", "debezium-json-keys.jsonl"));
        List<byte[]> values = TestData.messages(TestData.capture("basic", "debezium-json.jsonl"));
        ChangeDecoder decoder = Codecs.decoder(DEBEZIUM);
        List<ChangeEvent> events = IntStream.range(0, values.size())
                .mapToObj(i -> decoder.decode(WireMessage.of(values.get(i)).withKey(keys.get(i))))
                .flatMap(List::stream)
                .toList();

        assertThat(Truth.compareNumerically("basic", TestData.rows(events))).isEmpty();
    }

    @Test
    void debeziumsSnapshotRowsAreMarkedInserts() {
        assertThat(TestData.rows(decode(DEBEZIUM, "basic", "debezium-json-snapshot.jsonl")))
                .hasSize(3)
                .allMatch(change -> change.isSnapshot() && change.operation() == Operation.INSERT);
    }

    @Test
    void debeziumsMarksEncloseAsManyRowsAsTheyCount() {
        int rows = -1;
        int transactions = 0;
        for (ChangeEvent event : decode("auto", "basic", "debezium-json-transactions.jsonl")) {
            if (event instanceof TransactionMark mark && mark.type() == TransactionMark.Type.COMMIT) {
                assertThat(mark.source().extras()).containsEntry("event_count", "" + rows);
                transactions++;
            }
            rows = event instanceof RowChange ? rows + 1 : 0;
        }

        assertThat(transactions).isPositive();
    }

    @Test
    void ddlIsClassifiedAsCanalClassifiesIt() {
        List<String> canal = ddl(decode("canal-protobuf", "ddl", "canal-protobuf.frames"));
        List<String> perTable = new ArrayList<>(canal);
        // Both send a DROP of two tables as two messages.
        perTable.add("DROP spare");

        assertThat(ddl(decode("auto", "ddl", "debezium-json-schema-changes.jsonl")))
                .isEqualTo(perTable.stream()
                        .map(line -> line.replaceFirst("(_INDEX) .*", "$1 "))
                        .toList());
        assertThat(ddl(decode("auto", "ddl", "maxwell-json.jsonl")))
                .isEqualTo(perTable.stream()
                        .filter(line -> !line.contains("INDEX"))
                        .map(line -> line.replace("RENAME widget", "RENAME thing"))
                        .toList());
        assertThat(decode(DEBEZIUM, "ddl", "debezium-json.jsonl"))
                .filteredOn(Truncate.class::isInstance)
                .hasSize(1);
    }

    private static List<String> ddl(List<ChangeEvent> events) {
        return events.stream()
                .flatMap(event -> event instanceof SchemaChange change
                        ? Stream.of(change.type() + " " + change.table().name())
                        : Stream.of())
                .toList();
    }

    @Test
    void maxwellsRowsAreOrderedByPositionAndIndexAndItsCommitsAreMarks() {
        List<ChangeEvent> events = decode(MAXWELL, "updates", "maxwell-json.jsonl");
        Comparator<RowChange> order = Comparator.<RowChange, BinlogPosition>comparing(
                        change -> change.source().position().orElseThrow())
                .thenComparingInt(RowChange::rowIndex);
        Set<RowChange> distinct = new TreeSet<>(order);
        distinct.addAll(TestData.rows(events));

        assertThat(TestData.rows(events)).isSortedAccordingTo(order).hasSameSizeAs(distinct);
        assertThat(events.stream().filter(TransactionMark.class::isInstance).map(mark -> ((TransactionMark) mark).id()))
                .containsExactlyElementsOf(TestData.rows(events).stream()
                        .map(row -> row.source().extras().get("xid"))
                        .distinct()
                        .toList());
        // Rows count seconds and DDL milliseconds; the whole capture took under an hour.
        assertThat(events)
                .allSatisfy(event -> assertThat(Duration.between(
                                        events.get(0).source().time().orElseThrow(),
                                        event.source().time().orElseThrow())
                                .abs())
                        .isLessThan(Duration.ofHours(1)));
    }
}
