package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.assertCopied;
import static io.changewire.jdbc.Sinks.copies;
import static io.changewire.jdbc.Sinks.read;
import static io.changewire.jdbc.Sinks.resume;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.tables.FoldException;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Types and old values that no message tells. */
class UntoldTest {
    private static final String NO_SCHEMA = "debezium-json-noschema.jsonl";
    private static final String ITEM = "include-tables=updates\\.item";
    private static final String KEYS = "table-keys=*(id)";

    @ParameterizedTest
    @EnumSource
    void debeziumWithoutItsSchemaStopsUntilItsTypesAreGiven(Server server) {
        Database target = server.newDatabase();

        assertThatThrownBy(() -> apply(target, read("updates", NO_SCHEMA, KEYS, ITEM)))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("updates.item", "id, a, b, c", "column-types", "accept-untyped=true");
        assertThat(copies(target)).isEmpty();

        apply(target, read("updates", NO_SCHEMA, KEYS, ITEM, "column-types=c DECIMAL(6,2)"), "accept-untyped=true");
        assertCopied(Server.afterWorkload("updates"), target, List.of("item"));
    }

    @Test
    void aTableThatTheUserMadeTakesUntypedNumbersAndTextButNoSpellingOfOtherTypes() {
        Database target = Server.POSTGRESQL.newDatabase();
        target.execute(
                "CREATE TABLE \"user\" (id int PRIMARY KEY, name text, age int)",
                "CREATE TABLE item (id int PRIMARY KEY, a text, b int, c numeric(6,2))");

        apply(target, read("basic", NO_SCHEMA, "include-tables=basic\\.user"));

        assertCopied(Server.afterWorkload("basic"), target, List.of("user"));
        assertThatThrownBy(() -> apply(target, read("updates", NO_SCHEMA, ITEM)))
                .hasMessageContainingAll("item.c", "column-types");
    }

    @Test
    void base64WithoutATypeIsNotTakenForText() {
        String blobs = "include-tables=types\\.t_binary";
        List<ChangeEvent> rowsAlone = read("types", "maxwell-json.jsonl", blobs).stream()
                .filter(RowChange.class::isInstance)
                .toList();

        assertThatThrownBy(() -> apply(Server.POSTGRESQL.newDatabase(), rowsAlone))
                .hasMessageContainingAll("t_binary", "base64", "column-types");
    }

    @Test
    void aDefaultThatOnlyTheFirstRowShowsStopsTheRun() {
        List<ChangeEvent> events = List.of(
                change(null, "{'id':1}"),
                change(null, "{'id':2,'n':5}", "'field':'n','default':5"),
                change(null, "{'id':3,'n':null}", "'field':'n'"));

        assertThatThrownBy(() -> apply(Server.POSTGRESQL.newDatabase(), events))
                .hasMessageContainingAll("old rows", "column n");
    }

    /** The source ran ADD n int DEFAULT 5, and then ALTER n DROP DEFAULT. It logs whole old rows. */
    @ParameterizedTest
    @EnumSource
    void aDroppedDefaultStopsTheRunOnceAnOldRowShowsIt(Server server) {
        List<ChangeEvent> events = List.of(
                change(null, "{'id':1}"),
                change(null, "{'id':2}"),
                change(null, "{'id':3,'n':7}", "'field':'n'"),
                change("{'id':3,'n':7}", "{'id':3,'n':8}", "'field':'n'"),
                change("{'id':1,'n':5}", "{'id':1,'n':6}", "'field':'n'"));
        Database target = server.newDatabase();
        resume(target, events.subList(0, 4));

        assertThatThrownBy(() -> resume(target, events)).hasMessageContainingAll("column n", "default", "fill");

        target.execute("UPDATE t SET n = 5 WHERE n IS NULL");
        resume(target, events);
        assertThat(target.query("SELECT n FROM t ORDER BY id"))
                .containsExactly(List.of("6"), List.of("5"), List.of("8"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void aColumnWithoutADefaultIsAddedAndFilledByUpdates(int batchSize) {
        Database target = Server.POSTGRESQL.newDatabase();

        apply(
                target,
                List.of(
                        change(null, "{'id':1}"),
                        change("{'id':1,'n':null}", "{'id':1,'n':5}", "'field':'n'"),
                        change("{'id':1,'n':5}", "{'id':1,'n':6}", "'field':'n'")),
                "batch-size=" + batchSize);

        assertThat(target.query("SELECT * FROM t")).containsExactly(List.of("1", "6"));
    }

    @Test
    void aDroppedColumnIsRememberedAfterARestartSoThatTheNextIsNoRename() {
        List<ChangeEvent> events = List.of(
                change(null, "{'id':1,'a':1}", "'field':'a'"),
                change(null, "{'id':2}"),
                change(null, "{'id':3,'b':3}", "'field':'b'"));
        Database target = Server.POSTGRESQL.newDatabase();

        for (int count = 1; count <= events.size(); count++) {
            resume(target, events.subList(0, count));
        }

        assertThat(target.query("SELECT id FROM t WHERE b = 3")).containsExactly(List.of("3"));
    }

    /** A message of Debezium for PostgreSQL, with a key and these nullable integers. */
    private static ChangeEvent change(String before, String after, String... columns) {
        String fields = Stream.concat(
                        Stream.of("{'type':'int32','optional':false,'field':'id'}"),
                        Stream.of(columns).map(column -> "{'type':'int32','optional':true," + column + "}"))
                .collect(Collectors.joining(","));
        String message = """
                {'schema':{'type':'struct','fields':[
                  {'type':'struct','fields':[%s],'optional':true,'field':'before'},
                  {'type':'struct','fields':[%<s],'optional':true,'field':'after'}]},
                 'payload':{'before':%s,'after':%s,'op':'%s',
                  'source':{'connector':'postgresql','db':'shop','schema':'public','table':'t'}}}""".formatted(fields, before, after, before == null ? "c" : "u");
        return Codecs.decoder("debezium-json", Map.of("table-keys", "t(id)", "full-row-tables", ".*"))
                .decode(message.replace('\'', '"').getBytes(UTF_8))
                .get(0);
    }
}
