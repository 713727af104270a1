package io.changewire.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.EncodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.testing.Outcome;
import io.changewire.testing.TestData;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MongoDbTest {
    private static final String ID = "65ec00000000000000000a01";

    /** A change whose documents are in Extended JSON with single quotes. */
    private static RowChange change(String op, String before, String after, String updated, String removed, String id) {
        return (RowChange) Codecs.decoder("auto")
                .decode(message(op, before, after, updated, removed, id))
                .get(0);
    }

    private static WireMessage message(
            String op, String before, String after, String updated, String removed, String id) {
        ObjectNode message = new ObjectMapper().createObjectNode();
        message.put("before", quoted(before)).put("after", quoted(after)).put("op", op);
        message.putObject("source")
                .put("connector", "mongodb")
                .put("db", "harbor")
                .put("collection", "boats");
        if (updated != null) {
            ObjectNode description = message.putObject("updateDescription").put("updatedFields", quoted(updated));
            if (removed != null) {
                description.putArray("removedFields").add(removed);
            }
        }
        byte[] key = id == null
                ? null
                : message.objectNode().put("id", quoted(id)).toString().getBytes(UTF_8);
        return WireMessage.of(message.toString().getBytes(UTF_8)).withKey(key);
    }

    private static String quoted(String json) {
        return json == null ? null : json.replace('\'', '"');
    }

    @Test
    void theCollectionIsTheTableAndTopLevelFieldsAreTypedColumns() {
        List<RowChange> changes = TestData.rows(
                TestData.decodeAll(Codecs.decoder("auto"), TestData.caseMessages("debezium-mongodb.jsonl")));

        assertThat(changes).extracting(RowChange::table).containsOnly(TableId.of("harbor", "boats"));
        assertThat(changes.get(0).row().toMap())
                .isEqualTo(Map.of(
                        "_id",
                        ID,
                        "name",
                        "Tern",
                        "tons",
                        9007199254740993L,
                        "built",
                        Instant.parse("2024-03-09T16:00:00Z")));
        assertThat(changes.get(1).before()).isNull();
        assertThat(changes.get(1).key()).isEqualTo(RowKey.of(Map.of("_id", ID)));
        assertThat(changes.get(2).row().toMap()).isEmpty();
        assertThatThrownBy(changes.get(2)::key).hasMessageContaining("_id");
    }

    @Test
    void everyTypeOfExtendedJsonKeepsItsValue() {
        RowImage row = change("c", null, """
                        {'_id':7,'price':{'$numberDecimal':'19.90'},'ratio':{'$numberDouble':'NaN'},'ok':true,'none':null,
                         'raw':{'$binary':'AP8=','$type':'00'},'at':{'$date':'1969-12-31T23:59:59.5Z'},
                         'ref':{'$binary':{'base64':'oO68mZwLTvi7bWu5vTgKEQ==','subType':'04'}},'tags':['a',{'n':1}]}""", null, null, null).row();

        assertThat(row.toMap())
                .containsEntry("_id", 7)
                .containsEntry("price", new BigDecimal("19.90"))
                .containsEntry("ratio", Double.NaN)
                .containsEntry("ok", true)
                .containsEntry("none", null)
                .containsEntry("raw", new byte[] {0, -1})
                .containsEntry("at", Instant.ofEpochMilli(-500))
                .containsEntry("ref", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
                .containsEntry("tags", "[\"a\", {\"n\": 1}]");
    }

    @Test
    void aDeleteTakesItsIdFromTheMessagesKey() {
        assertThat(change("d", null, null, null, null, "{'$oid':'" + ID + "'}").key())
                .isEqualTo(RowKey.of(Map.of("_id", ID)));
        assertThat(change("d", null, null, null, null, "1004").row().toMap()).isEqualTo(Map.of("_id", 1004));
    }

    @Test
    void aRemovedFieldIsNull() {
        assertThat(Json.describe(change("u", null, "{'_id':1}", "{}", "note", null)))
                .isEqualTo("UPDATE null -> {_id=1, note=NULL}");
        assertThat(Json.describe(change("u", "{'_id':1,'a':2}", "{'_id':1,'b':'x'}", null, null, null)))
                .isEqualTo("UPDATE {_id=1, b=NULL, a=2} -> {_id=1, b=x, a=NULL}");
    }

    @Test
    void anUpdateOfSomeFieldsDoesNotPassForTheWholeDocument() {
        RowChange update = change("u", null, null, "{'name':'Skua'}", "note", "1");

        assertThat(Json.describe(update)).isEqualTo("UPDATE null -> {_id=1, name=Skua, note=NULL}");
        assertThat(update.schema().hasWholeRows()).isFalse();
        assertThatThrownBy(() -> Codecs.encoder("debezium-json").encode(update)).isInstanceOf(EncodeException.class);
    }

    @Test
    void anUpdateOfAPartOfAFieldNamesTheCure() {
        assertThatThrownBy(() -> change("u", null, null, "{'address.city':'Oslo'}", null, "1"))
                .hasMessageContainingAll("MongoDB", "capture.mode");
        assertThatThrownBy(() -> change("u", null, null, null, null, "1"))
                .hasMessageContainingAll("MongoDB", "capture.mode");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_000})
    void aBadDocumentIsRefusedWithoutBeingQuoted(int depth) {
        assertThatThrownBy(() -> change("c", null, "{'a':" + "[".repeat(depth) + "hunter2", null, null, null))
                .isInstanceOf(DecodeException.class)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "-0",
                "2147483648",
                "-9223372036854775808",
                "9223372036854775808",
                "-0.0",
                "1.5e3",
                "1E400",
                "NaN",
                "'\\u00e9\\n'",
                "{'$date': -1}",
                "{'$date':1.5}",
                "{'$date':'2024-03-09T16:00:00Z'}",
                "{'$date':{'$numberLong':'7'}}",
                "{'$date':1,'x':2}",
                "{'$numberLong': '7'}",
                "{'$numberLong':7}",
                "{'$numberLong':'7','x':'8'}",
                "{'$numberLong':''}",
                "{'$numberDecimal':'-0.00'}",
                "{'$numberDecimal':'1E+3'}",
                "{'$oid': '65ec00000000000000000a01'}",
                "{'$oid':'65EC00000000000000000A01'}",
                "{'$oid':'65ec'}",
                "{'$undefined':true}",
                "ObjectId('65ec00000000000000000a01')",
                "{}",
                "[]",
                "1,'v':'twice'"
            })
    void aShapeReadsAValueAsMongoDbsLibraryDoes(String value) {
        byte[] insert = message("c", null, "{'_id': 1,'v': " + value + "}", null, null, null)
                .toByteArray();
        List<String> byLibrary = Outcome.of(Codecs.decoder("debezium-json", Map.of("shapes", "false")), insert);
        ChangeDecoder decoder = Codecs.decoder("debezium-json");

        assertThat(List.of(Outcome.of(decoder, insert), Outcome.of(decoder, insert)))
                .containsOnly(byLibrary);
    }

    @Test
    void anUnwantedCollectionStopsNoStream() {
        WireMessage partOfAField = message("u", null, null, "{'address.city':'Oslo'}", null, "1");

        assertThat(Codecs.decoder("auto", Map.of("exclude-tables", "harbor\\.boats"))
                        .decode(partOfAField))
                .isEmpty();
    }
}
