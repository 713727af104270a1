package io.changewire.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.testing.TestData;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DmsTest {
    private static byte[] message(String members, String recordType, String operation) {
        return Json.bytes("{" + members + ",'metadata':{'timestamp':'2024-03-09T16:00:00.120000Z','record-type':'"
                + recordType + "','operation':'" + operation + "','schema-name':'harbor','table-name':'tug',"
                + "'commit-timestamp':'2024-03-09T15:59:59.000000Z','transaction-id':41}}");
    }

    /** Decodes twice, so that a shape reads the message too. */
    private static RowChange change(String operation, String members, Map<String, String> options) {
        ChangeDecoder decoder = Codecs.decoder("auto", options);
        List<ChangeEvent> events = decoder.decode(message(members, "data", operation));
        assertThat(decoder.decode(message(members, "data", operation)))
                .hasSize(1)
                .isEqualTo(events);
        return (RowChange) events.get(0);
    }

    @Test
    void aTablesLifeIsReadUnderAuto() {
        List<ChangeEvent> events =
                TestData.decodeAll(Codecs.decoder("auto"), TestData.caseMessages("aws-dms-json.jsonl"));
        List<RowChange> rows = TestData.rows(events);

        assertThat(events).hasSize(4).extracting(ChangeEvent::table).containsOnly(TableId.of("harbor", "tug"));
        assertThat((SchemaChange) events.get(0))
                .returns(SchemaChange.Type.CREATE, SchemaChange::type)
                .returns("", SchemaChange::sql);
        assertThat(events.get(0).source().extras().get("control")).contains("\"primary-key\":[\"id\"]");
        assertThat(rows).extracting(RowChange::isSnapshot).containsExactly(true, false, false);
        assertThat(rows)
                .extracting(RowChange::operation)
                .containsExactly(Operation.INSERT, Operation.UPDATE, Operation.DELETE);
        assertThat(rows.get(1).before().toMap()).containsExactly(entry("id", 1L), entry("name", "Ox"));
        assertThat(rows.get(2).before().toMap()).containsExactly(entry("id", 1L), entry("name", "Yak"));
    }

    @Test
    void theMetadataFillsTheSourceInAnyOrderAndLayout() {
        ChangeEvent event = Codecs.decoder("auto").decode(Json.bytes("""
                        {
                        \t'metadata':\t{'commit-timestamp':\t'2024-03-09T15:59:59.000000Z', 'operation':\t'insert',
                        \t\t'record-type':\t'data', 'table-name':\t'tug', 'timestamp':\t'2024-03-09T16:00:00.120000Z',
                        \t\t'transaction-id':\t41},
                        \t'data':\t{'type':\t'insert'}
                        }""")).get(0);

        assertThat(event.source().time()).contains(Instant.parse("2024-03-09T15:59:59Z"));
        assertThat(event.source().captureTime()).contains(Instant.parse("2024-03-09T16:00:00.120Z"));
        assertThat(event.source().extras()).containsEntry("transaction-id", "41");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "'before-image':{'id':1},'data':{'id':2,'name':'a\\nb'}; before-image-prefix; BI_",
                "'data':{'id':2,'name':'a\\nb'},'was':{'id':1}; before-image-field; was",
                "'data':{'id':2,'name':'a\\nb','BI_id':1}; before-image-field; was",
                "'data':{'old_id':1,'id':2,'name':'a\\nb'}; before-image-prefix; old_",
                "'data':{'id':2,'name':'a\\nb','BI_id_0':1}; before-image-suffix; _0"
            })
    void aChangeOfKeyHasItsOldKeyInEveryForm(String members, String option, String value) {
        RowChange update = change("update", members, Map.of(option, value));

        assertThat(update.before().toMap()).containsExactly(entry("id", 1L));
        assertThat(update.after().toMap()).containsExactly(entry("id", 2L), entry("name", "a\nb"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "update; 'data':{'id':2},'was':{'id':1}; before-image-field",
                "update; 'data':{'id':2,'BI_id_0':1}; before-image-suffix",
                "insert; 'data':{'id':2,'BI_id':7}; before-image-prefix",
                "update; 'data':{'id':2},'before-image':{'id':2,'name':'Ox'}; IncludeNullAndEmpty",
                "update; 'data':{'id':2,'name':'Yak','old_id':1,'old_name':'Ox'}; before-image-prefix",
                "update; 'data':{'id':2,'id_0':1,'name':'Yak','name_0':'Ox'}; before-image-suffix",
                "upsert; 'data':{'id':2}; none of DMS's"
            })
    void whatIsInDoubtIsRefusedWithItsCure(String operation, String members, String words) {
        assertThatThrownBy(() -> change(operation, members, Map.of()))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining(words);
    }

    @Test
    void prefixedColumnsLeaveAnInsertUnlessTheyAreTheTablesOwn() {
        assertThat(change("insert", "'data':{'id':2,'BI_id':null}", Map.of())
                        .schema()
                        .columns())
                .extracting(Column::name)
                .containsExactly("id");
        assertThat(change("insert", "'data':{'id':2,'BI_id':7}", Map.of("before-image-prefix", ""))
                        .row()
                        .toMap())
                .containsOnlyKeys("id", "BI_id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'data':{'id':2}", "'before-image':{},'data':{'id':2}", "'data':{'id':2,'BI_id':null}"})
    void anUpdateThatTellsNoOldValueIsStillAnUpdate(String members) {
        assertThat(change("update", members, Map.of()))
                .returns(Operation.UPDATE, RowChange::operation)
                .returns(null, RowChange::before);
    }

    @Test
    void aNullInAnOldRowIsAValueOnlyIfTheRowIsKnownToBeWhole() {
        String onlyKey = "'data':{'id':1,'name':null,'tons':null}";
        Map<String, String> keyed = Map.of("table-keys", "tug(id)");

        assertThat(change("delete", onlyKey, Map.of()).row().toMap()).containsOnlyKeys("id");
        assertThat(change("delete", onlyKey, keyed).row().toMap()).containsOnlyKeys("id");
        assertThat(change("delete", onlyKey, Map.of("full-row-tables", "harbor.tug"))
                        .row()
                        .isNull("name"))
                .isTrue();
        assertThat(change("delete", "'data':{'id':1,'name':null,'tons':3}", keyed)
                        .row()
                        .isNull("name"))
                .isTrue();
    }

    @Test
    void givenTypesReadTimesThatEndInZ() {
        RowChange insert = change(
                "insert",
                "'data':{'a':'2024-02-29T12:34:56.250Z','b':'2024-02-29T12:34:56Z'}",
                Map.of("column-types", "a DATETIME(3), b TIMESTAMP"));

        assertThat(insert.row().get("a")).isEqualTo(LocalDateTime.parse("2024-02-29T12:34:56.250"));
        assertThat(insert.row().get("b")).isEqualTo(Instant.parse("2024-02-29T12:34:56Z"));
    }

    @ParameterizedTest
    @CsvSource({"drop-table, DROP", "DropTable, DROP", "rename-table, RENAME", "rename-column, ALTER", "new, OTHER"})
    void aControlRecordIsASchemaChange(String operation, SchemaChange.Type type) {
        assertThat((SchemaChange) Codecs.decoder("auto")
                        .decode(message("'control':{}", "control", operation))
                        .get(0))
                .returns(type, SchemaChange::type);
    }

    @Test
    void aTruncateIsNoSchemaChange() {
        assertThat(Codecs.decoder("auto").decode(message("'control':{}", "control", "truncate-table")))
                .singleElement()
                .isInstanceOf(Truncate.class);
    }

    @Test
    void columnsInPairsCanBeTheTablesOwn() {
        assertThat(change("update", "'data':{'id':2,'name':'Yak','parent_id':1,'tons':7}", Map.of())
                        .row()
                        .size())
                .isEqualTo(4);
        assertThat(change(
                                "update",
                                "'data':{'id':2,'name':'Yak','old_id':1,'old_name':'Ox'}",
                                Map.of("before-image-prefix", ""))
                        .row()
                        .size())
                .isEqualTo(4);
    }

    @Test
    void hidingAColumnKeepsTheMetadata() {
        assertThat(change("insert", "'data':{'id':2,'name':'Ox'}", Map.of("exclude-columns", "name"))
                        .source())
                .isEqualTo(change("insert", "'data':{'id':2,'name':'Ox'}", Map.of())
                        .source());
    }
}
