package io.changewire.examples.envelope;

import static io.changewire.testkit.ChangeAssertions.assertThatChange;
import static io.changewire.testkit.ChangeAssertions.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.testing.Manual;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The messages are made by protobuf's own serializer, from its text format. */
class EnvelopeTest {
    private static final String DEFINITION = """
            name: "envelope.proto" syntax: "proto3"
            message_type {
              name: "Envelope"
              field { name: "logfilename" number: 1 type: TYPE_STRING }
              field { name: "logfileoffset" number: 2 type: TYPE_INT64 }
              field { name: "executeTime" number: 3 type: TYPE_INT64 }
              field { name: "schemaName" number: 4 type: TYPE_STRING }
              field { name: "tableName" number: 5 type: TYPE_STRING }
              field { name: "eventType" number: 6 type: TYPE_STRING }
              field { name: "columns" number: 7 label: LABEL_REPEATED type_name: "ColumnsEntry" }
              field { name: "addedLater" number: 8 type: TYPE_STRING }
              nested_type {
                name: "ColumnsEntry" options { map_entry: true }
                field { name: "key" number: 1 type: TYPE_STRING }
                field { name: "value" number: 2 type: TYPE_STRING }
              }
            }""";
    private static final String UPDATE = """
            logfilename: "binlog.000007" logfileoffset: 5000000000 executeTime: 1709285400000
            schemaName: "shop" tableName: "orders" eventType: "update" addedLater: "x"
            columns { key: "id" value: "7" } columns { key: "total" value: "9.50" } columns { key: "note" }""";

    private static Descriptor descriptor() throws Exception {
        return FileDescriptor.buildFrom(TextFormat.parse(DEFINITION, FileDescriptorProto.class), new FileDescriptor[0])
                .findMessageTypeByName("Envelope");
    }

    private static byte[] message(String text) throws Exception {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(descriptor());
        TextFormat.merge(text, message);
        return message.build().toByteArray();
    }

    private static RowChange decode(String text) throws Exception {
        return (RowChange) Codecs.decoder("envelope").decode(message(text)).get(0);
    }

    @Test
    void readsEveryField() throws Exception {
        byte[] message = message(UPDATE);

        ChangeDecoder decoder = Codecs.decoder("envelope", Map.of("key-columns", "id"));
        assertThatEvents(decoder.decode(message))
                .singleChange()
                .isUpdateOf("shop.orders")
                .hasKeyColumns("id")
                .hasAfter("total", "9.50")
                .hasPosition("binlog.000007", 5_000_000_000L);

        RowChange change = decode(UPDATE);
        assertThat(change.before()).isNull();
        assertThat(change.row().toMap()).containsExactly(entry("id", "7"), entry("total", "9.50"), entry("note", ""));
        assertThat(change.row().getDecimal("total")).isEqualTo(new BigDecimal("9.50"));
        assertThat(change.source().time()).contains(Instant.parse("2024-03-01T09:30:00Z"));
    }

    @Test
    void aDeleteHoldsTheOldRowAndFieldsThatAreNotSetStayUnknown() throws Exception {
        RowChange change = decode("tableName: 'orders' eventType: 'delete' columns { key: 'id' value: '7' }");

        assertThatChange(change).isDeleteOf("orders").hasBefore("id", "7");
        assertThat(change.source()).isEqualTo(Source.UNKNOWN);
    }

    @Test
    void refusesOtherEventTypesAndImpossibleOffsets() {
        assertThatThrownBy(() -> decode(UPDATE.replace("update", "alter")))
                .hasMessage(
                        "Cannot decode envelope: an envelope needs columns, and an eventType of insert, update or delete");
        assertThatThrownBy(() -> decode(UPDATE.replace("5000000000", "-1")))
                .hasMessage("Cannot decode envelope: the logfileoffset is negative");
    }

    @Test
    void filtersLimitsAndErrorContextNeedNoCodeOfItsOwn() throws Exception {
        byte[] message = message(UPDATE);

        assertThat(Codecs.decoder("envelope", Map.of("exclude-tables", "shop\\..*"))
                        .decode(message))
                .isEmpty();
        assertThatThrownBy(() ->
                        Codecs.decoder("envelope", Map.of("max-columns", "2")).decode(message))
                .hasMessageContainingAll("envelope", "shop.orders", "max-columns");
        assertThatThrownBy(() -> Codecs.decoder("envelope", Map.of("max-message-bytes", "9"))
                        .decode(message))
                .hasMessageContainingAll("envelope", "max-message-bytes");
        assertThatThrownBy(() -> decode(UPDATE).row().getLong("total"))
                .hasMessageStartingWith("Cannot decode envelope: shop.orders.total: ");
    }

    @Test
    void rowsOfOneLayoutShareTheirSchema() throws Exception {
        List<RowChange> rows = TestData.rows(TestData.decodeAll(
                Codecs.decoder("envelope"), List.of(message(UPDATE), message(UPDATE.replace("9.50", "1")))));

        assertThat(rows.get(0).schema()).isSameAs(rows.get(1).schema());
    }

    @Test
    void protobufReadsWhatTheWriterWrites() throws Exception {
        assertThat(DynamicMessage.parseFrom(descriptor(), EnvelopeWriter.write(decode(UPDATE)))
                        .toByteArray())
                .isEqualTo(message(UPDATE.replace("addedLater: \"x\"", "")));
    }

    @Test
    void theManualShowsThisCode() throws IOException {
        assertThat(Manual.snippetsMissingFrom(
                        "writing-a-decoder.md", "examples/custom-decoder/src", "integrations/testkit/src/test"))
                .isEmpty();
    }
}
