package io.changewire.avro;

import static io.changewire.avro.Avro.fields;
import static io.changewire.avro.Avro.hex;
import static io.changewire.avro.Avro.onlyRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The option reader-schema, by the section "Schema Resolution" of Avro's specification. */
class ReaderSchemaTest {
    private static RowImage resolve(String writer, String reader, String bytes) {
        return onlyRow(Codecs.decoder("avro", Map.of("schema", Avro.json(writer), "reader-schema", Avro.json(reader)))
                .decode(hex(bytes)));
    }

    private static String of(String type) {
        return fields("{'name':'v','type':" + type + "}");
    }

    static Stream<Arguments> matches() {
        String colours = "{'type':'enum','name':'E','symbols':['RED','GREEN','BLUE']}";
        return Stream.of(
                arguments("'int'", "'long'", "06", 3L),
                arguments("'int'", "'float'", "06", 3f),
                arguments("'long'", "'double'", "80808080808080808001", 0x1p62),
                arguments("'float'", "'double'", "0000C03F", 1.5),
                arguments("'string'", "'bytes'", "0241", hex("41")),
                arguments("'bytes'", "'string'", "0241", "A"),
                arguments("'int'", "['null','string','long']", "06", 3L),
                arguments("['null','int']", "'long'", "0206", 3L),
                arguments("['int','null']", "['null','double']", "02", null),
                arguments("['string','int']", "['long','int']", "0206", 3),
                arguments("{'type':'array','items':'int'}", "{'type':'array','items':'long'}", "020600", List.of(3L)),
                arguments(
                        "{'type':'map','values':'int'}",
                        "{'type':'map','values':'double'}",
                        "02024106 00",
                        Map.of("A", 3.0)),
                arguments(colours, "{'type':'enum','name':'E','symbols':['BLUE','RED']}", "04", "BLUE"),
                arguments(
                        colours,
                        "{'type':'enum','name':'F','aliases':['E'],'symbols':['RED','OTHER'],'default':'OTHER'}",
                        "02",
                        "OTHER"),
                arguments(
                        "{'type':'long','logicalType':'timestamp-millis'}",
                        "{'type':'long','logicalType':'timestamp-micros'}",
                        "D00F",
                        Instant.ofEpochSecond(1)));
    }

    @ParameterizedTest
    @MethodSource("matches")
    void aValueTakesTheReadersType(String writer, String reader, String bytes, Object expected) {
        assertThat(resolve(of(writer), of(reader), bytes).get("v")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'long'         | 'int'  | 06 | no type that can read long
            ['null','int'] | 'int'  | 00 | no type that can read null
            {'type':'fixed','name':'F','size':1} | {'type':'fixed','name':'F','size':2} | 00 | can read F
            {'type':'enum','name':'E','symbols':['A','B']} | {'type':'enum','name':'E','symbols':['A']} | 02 | lacks this symbol
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | {'type':'bytes','logicalType':'decimal','precision':9,'scale':4} | 0201 | precision or scale
            {'type':'int','logicalType':'date'} | {'type':'long','logicalType':'timestamp-millis'} | 02 | logical types differ
            """)
    void whatDoesNotMatchIsRefused(String writer, String reader, String bytes, String reason) {
        assertThatThrownBy(() -> resolve(of(writer), of(reader), bytes).get("v"))
                .isInstanceOf(DecodeException.class)
                .hasMessageContainingAll("Row.v", "reader-schema", reason);
    }

    @Test
    void fieldsMatchByNameOrAliasAndDefaultsFillTheRest() {
        String reader = "{'type':'record','name':'Person','aliases':['example.avro.User'],'fields':["
                + "{'name':'colour','aliases':['favorite_color'],'type':['null','string']},"
                + "{'name':'since','type':{'type':'int','logicalType':'date'},'default':1},"
                + "{'name':'tags','type':{'type':'array','items':'string'},'default':['new']},"
                + "{'name':'note','type':['null','string'],'default':null},"
                + "{'name':'name','type':'string'}]}";

        RowImage row = resolve(Avro.USER, reader, "0642656E 000E 0006726564");

        assertThat(row.schema().table().name()).isEqualTo("Person");
        assertThat(row.toMap())
                .containsExactly(
                        entry("colour", "red"),
                        entry("since", LocalDate.of(1970, 1, 2)),
                        entry("tags", List.of("new")),
                        entry("note", null),
                        entry("name", "Ben"));
    }

    @Test
    void aDefaultMayHoldTheRecordThatDeclaresIt() {
        String reader = fields("{'name':'v','type':'int'}", "{'name':'next','type':['null','Row'],'default':null}");

        assertThat(resolve(of("'int'"), reader, "02").toMap()).containsExactly(entry("v", 1), entry("next", null));
    }

    @Test
    void aMissingFieldWithoutADefaultOrAnotherRecordIsRefused() {
        assertThatThrownBy(() -> resolve(of("'int'"), fields("{'name':'w','type':'int'}"), "02"))
                .hasMessageContainingAll("Row.w", "no default");
        assertThatThrownBy(() -> resolve(of("'int'"), Avro.USER, "02"))
                .hasMessageContaining("can read Row, by name or by alias");
    }

    @Test
    void debeziumsRowsResolveToARowsSchemaOrToAnEnvelopes() {
        Path capture = TestData.capture("basic", "debezium-avro.frames");
        String rows = fields("{'name':'name','type':['null','string']}", "{'name':'id','type':'long'}");
        String envelope = Avro.json("{'type':'record','name':'Envelope','fields':[{'name':'before','type':['null',"
                + rows + "]},{'name':'after','type':['null','Row']}]}");
        for (String reader : List.of(rows, envelope)) {
            ChangeDecoder decoder = Codecs.decoder(
                    "avro-confluent",
                    Map.of(
                            "schema-dir",
                            capture.resolveSibling("debezium-avro-schemas").toString(),
                            "reader-schema",
                            reader));

            RowImage row = onlyRow(decoder.decode(TestData.messages(capture).get(0)));

            assertThat(row.toMap()).containsExactly(entry("name", "john"), entry("id", 1L));
            assertThat(row.schema().table()).isEqualTo(TableId.of("basic", "user"));
        }
    }

    @Test
    void anUnsignedBigintIsNotReadAtAnotherScale() {
        String unsigned = of(
                "{'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'0','__debezium.source.column.type':'BIGINT UNSIGNED'}}");
        String decimal = of("{'type':'bytes','logicalType':'decimal','precision':22,'scale':%d}");

        assertThat(resolve(unsigned, decimal.formatted(0), "0264").getLong("v")).isEqualTo(100);
        assertThatThrownBy(() -> resolve(unsigned, decimal.formatted(2), "0264").get("v"))
                .hasMessageContaining("scale differs");
    }
}
