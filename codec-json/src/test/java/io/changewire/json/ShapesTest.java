package io.changewire.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.testing.Footprint;
import io.changewire.testing.Outcome;
import io.changewire.testing.TestData;
import io.changewire.testkit.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JSON decoder remembers changes its speed, and nothing else. */
class ShapesTest {
    private static final ObjectMapper EXACT = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** What the inside of a string can hold, good and bad. Each character stands for a byte. */
    private static final List<String> FRAGMENTS = List.of(
            "\\\"",
            "\\\\",
            "\\",
            "\\n",
            "\\/",
            "\\q",
            "\\u00e9",
            "\\u00G9",
            "\\u12",
            "\\ud83c\\udf50",
            "\\ud83c",
            "\\udf50",
            "\u0001",
            "\u007F",
            "\u00E6\u00A2\u00A8",
            "\u00E6\u00A2",
            "\u00C0\u0080",
            "\u00ED\u00A0\u0080",
            "\u00F0\u009F\u008D\u0090",
            "\u00F4\u0090\u0080\u0080",
            "\u00FF",
            "\u0080",
            " ",
            "\t",
            "null",
            "-",
            "0",
            "e5",
            ".",
            "{}",
            "[",
            "\"",
            ",");

    private final Random random = new Random(1);

    static List<Path> files() throws IOException {
        try (Stream<Path> cases = Files.list(TestData.root().resolve("testdata/cases"))) {
            return Stream.concat(
                            TestData.captures("canal-json", "debezium-json", "maxwell-json").stream(),
                            cases.filter(file -> TestData.name(file).endsWith(".jsonl"))
                                    .sorted())
                    .toList();
        }
    }

    private static ChangeDecoder decoder(Path file, boolean shapes) {
        String name = TestData.name(file);
        String format = name.startsWith("debezium")
                ? "debezium-json"
                : name.startsWith("maxwell") ? "maxwell-json" : Json.CANAL;
        return Codecs.decoder(format, Map.of("time-zone", "UTC", "shapes", "" + shapes));
    }

    @ParameterizedTest
    @MethodSource("files")
    void messagesAndTheirMutationsReadTheSameWithShapesOnAndOff(Path file) throws IOException {
        ChangeDecoder on = decoder(file, true);
        ChangeDecoder off = decoder(file, false);
        List<byte[]> messages = TestData.messages(file).stream()
                .filter(message -> message.length > 0)
                .limit(1500)
                .toList();
        for (byte[] message : messages) {
            assertThat(Outcome.of(on, message)).isEqualTo(Outcome.of(off, message));
        }

        for (long budget = Long.getLong("mutated.bytes", 400_000); budget > 0; ) {
            byte[] original = messages.get(random.nextInt(messages.size()));
            byte[] taught = random.nextInt(8) == 0 ? rewrite(original) : original;
            for (byte[] message : List.of(taught, damage(taught), damage(taught), damage(taught))) {
                budget -= message.length;
                assertThat(Outcome.of(on, message))
                        .as(() -> new String(message, UTF_8))
                        .isEqualTo(Outcome.of(off, message));
            }
        }
    }

    private byte[] damage(byte[] message) {
        if (random.nextBoolean()) {
            return Mutations.mutate(message, random);
        }
        byte[] fragment = FRAGMENTS.get(random.nextInt(FRAGMENTS.size())).getBytes(ISO_8859_1);
        return Mutations.splice(message, random.nextInt(message.length), 0, fragment);
    }

    @ParameterizedTest
    @MethodSource("io.changewire.json.CanalCorpusTest#captures")
    void keyOrderWhiteSpaceAndEscapesChangeNothing(Path file) throws IOException {
        ChangeDecoder decoder = decoder(file, true);

        for (byte[] message : TestData.messages(file).stream().limit(60).toList()) {
            List<ChangeEvent> expected = decoder.decode(message);
            byte[] rewritten = rewrite(message);

            assertThat(decoder.decode(rewritten)).isEqualTo(expected);
            assertThat(decoder.decode(rewritten))
                    .as("by the shape just learned")
                    .isEqualTo(expected);
            assertThat(Codecs.decoder("auto", Map.of("time-zone", "UTC"))
                            .decode(Mutations.splice(rewritten, 0, 0, "\uFEFF".getBytes(UTF_8))))
                    .isEqualTo(expected);
        }
    }

    /** The same JSON with some objects' keys shuffled, and perhaps pretty-printed or in ASCII. */
    private byte[] rewrite(byte[] message) throws IOException {
        JsonNode tree = EXACT.readTree(message);
        shuffle(tree);
        var writer = random.nextInt(3) == 0 ? EXACT.writerWithDefaultPrettyPrinter() : EXACT.writer();
        return (random.nextBoolean() ? writer.with(JsonWriteFeature.ESCAPE_NON_ASCII) : writer).writeValueAsBytes(tree);
    }

    private void shuffle(JsonNode node) {
        if (node instanceof ObjectNode object && random.nextInt(3) == 0) {
            List<String> names = new ArrayList<>(
                    object.propertyStream().map(Map.Entry::getKey).toList());
            Collections.shuffle(names, random);
            names.forEach(name -> object.set(name, object.remove(name)));
        }
        node.forEach(this::shuffle);
    }

    @Test
    void aStringReadsAsJacksonReadsItOrIsRefused() {
        ChangeDecoder decoder = Codecs.decoder(Json.CANAL);
        for (int i = 0; i < 30_000; i++) {
            String inside = random.ints(random.nextInt(5), 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(Collectors.joining("x".repeat(random.nextInt(9))));
            byte[] message = ("{\"type\":\"INSERT\",\"data\":[{\"c\":\"" + inside + "\"}]}").getBytes(ISO_8859_1);
            String actual;
            try {
                actual = TestData.rows(decoder.decode(message)).get(0).row().getString("c");
            } catch (DecodeException e) {
                actual = null;
            }

            assertThat(actual).as(inside).isEqualTo(strictlyByJackson(message));
        }
    }

    @Test
    void anArrayOrAnObjectReadsTheSameWithShapesOnAndOff() {
        ChangeDecoder on = Codecs.decoder("maxwell-json");
        ChangeDecoder off = Codecs.decoder("maxwell-json", Map.of("shapes", "false"));
        List<String> containers = List.of(
                "[]", "{}", "[1,-2.5e3,null,true,\"x\"]", "{\"k\":\"v\",\"n\":0,\"\":false}", "[[1],{\"a\":2}]");
        for (int i = 0; i < 10_000; i++) {
            byte[] value = damage(containers.get(i % containers.size()).getBytes(UTF_8));
            byte[] start = Json.bytes("{'table':'t','type':'insert','data':{'c':}}");
            byte[] message = Mutations.splice(start, start.length - 2, 0, value);

            assertThat(Outcome.of(on, message))
                    .as(() -> new String(message, UTF_8))
                    .isEqualTo(Outcome.of(off, message));
        }
    }

    /** Null unless the bytes are UTF-8, the JSON is good and the string is Unicode text. */
    private static String strictlyByJackson(byte[] message) {
        try {
            String text = EXACT.readTree(
                            UTF_8.newDecoder().decode(ByteBuffer.wrap(message)).toString())
                    .at("/data/0/c")
                    .textValue();
            return UTF_8.newEncoder().canEncode(text) ? text : null;
        } catch (IOException e) {
            return null;
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'database':'d%d','table':'t','data':[{'a':'1'}]",
                "'table':'t%d','data':[{'a':'1','b':'2'}]",
                "'table':'t','data':[{'a%d':'1'}]",
                "'table':'t%d','mysqlType':{'a':'enum(`%<d`,`b`,`c`,`d`)'},'sqlType':{'a':4},'data':[{'a':'1'}]"
            })
    void cachesStayUnderTheirBoundWhateverKeepsChanging(String members) {
        int bound = 2 << 20;
        ChangeDecoder decoder = Codecs.decoder(Json.CANAL, Map.of("cache-bytes", "" + bound));
        long most = 0;
        for (int i = 0; i < 8000; i++) {
            byte[] message = ("{'type':'INSERT'," + members.formatted(i) + "}")
                    .replace('\'', '"')
                    .replace('`', '\'')
                    .getBytes(UTF_8);
            decoder.decode(message);
            decoder.decode(message);
            most = i % 330 == 0 ? Math.max(most, Footprint.of(decoder)) : most;
        }

        assertThat(most).isLessThan(bound);
    }

    @Test
    void shardsThatShareAShapeKeepTheirOwnNamesAndTypes() {
        ChangeDecoder decoder = Codecs.decoder(Json.CANAL, Map.of("exclude-tables", ".*_7"));
        for (int i = 0; i < 400; i++) {
            int shard = random.nextInt(40);
            boolean altered = shard % 3 == 0;
            List<RowChange> rows = TestData.rows(decoder.decode(Json.bytes(
                    "{'type':'INSERT','database':'d','table':'orders_%d','mysqlType':{'a':'%s'},'data':[{'a':'%d'}]}"
                            .formatted(shard, altered ? "bigint" : "int", i))));

            assertThat(rows)
                    .map(row -> List.of(row.table().name(), row.row().get("a")))
                    .isEqualTo(
                            shard == 7
                                    ? List.of()
                                    : List.of(List.of("orders_" + shard, altered ? (Object) (long) i : (Object) i)));
        }
    }

    @Test
    void aKeptEventHoldsItsRowAndNotItsMessage() {
        List<RowChange> rows = Json.rows("{'type':'INSERT','data':[{'a':'1'},{'a':'" + "x".repeat(1 << 20) + "'}]}");

        assertThat(Footprint.of(rows.get(0))).isLessThan(4096);
    }
}
