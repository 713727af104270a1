package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.RepeatedText;
import io.changewire.internal.connect.DebeziumMessage;
import io.changewire.json.io.JsonOutput;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.Scan;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scan of Debezium's message in JSON, seen as {@link DebeziumMessage} wants it. */
final class Envelope extends DebeziumMessage {
    private static final Set<Member> OF_SCHEMA_CHANGES =
            EnumSet.of(Member.DDL, Member.DDL_DATABASE, Member.DDL_SCHEMA, Member.CHANGE_TYPE, Member.CHANGE_TABLE);

    private final EnvelopeGrammar grammar;
    private final Scan<?> scan;
    private final Definition definition;
    private final RepeatedText files;

    Envelope(EnvelopeGrammar grammar, Scan<?> scan, Definition definition, RepeatedText files) {
        this.grammar = grammar;
        this.scan = scan;
        this.definition = definition;
        this.files = files;
    }

    /** Whether this is how {@code JsonConverter} can write a tombstone: a wrapper around nothing. */
    boolean isTombstone() {
        return scan.has(grammar.payload)
                && !scan.hasValue(grammar.payload)
                && !definition.hasUnknownMembers()
                && grammar.scalars.values().stream().noneMatch(scan::has);
    }

    /**
     * Refuses a message that would pass for a heartbeat only because it has none of Debezium's members. That is how a
     * row looks after the transformation {@code ExtractNewRecordState}, and it must not vanish.
     */
    void checkIsDebeziums() {
        // A row can have a column named status or ddl, too.
        boolean announcesItself = (scan.hasValue(grammar.scalar(Member.STATUS)) && scan.has(grammar.eventCount))
                || (scan.hasValue(grammar.scalar(Member.DDL))
                        && (scan.hasValue(grammar.source) || scan.has(grammar.scalar(Member.DDL_DATABASE))))
                || definition.json(grammar.tableChanges) != null
                || definition.json(grammar.historyRecord) != null;
        boolean isHeartbeat = scan.hasValue(grammar.scalar(Member.OUTER_TIME))
                && !definition.hasUnknownMembers()
                && !scan.has(grammar.scalar(Member.TRANSACTION_ID));
        if (!announcesItself && !isHeartbeat) {
            throw new DecodeException("the message has no 'op', so it is no Debezium envelope")
                    .advise(
                            "if it is a row that Debezium's ExtractNewRecordState flattened, set the option flattened-by to debezium");
        }
    }

    @Override
    protected @Nullable String text(Member member) {
        Grammar.Member scalar = grammar.scalars.get(member);
        if (scalar == null || !scan.hasValue(scalar)) {
            return ofSchemaChange(member);
        }
        // A message has a file or else needs its connector, so one memory serves both.
        return member == Member.FILE || member == Member.CONNECTOR ? scan.text(scalar, files) : scan.text(scalar);
    }

    /** A member that only the JSON of a schema change can hold: in {@code tableChanges}, or in Flink CDC's record. */
    private @Nullable String ofSchemaChange(Member member) {
        if (!OF_SCHEMA_CHANGES.contains(member)) {
            return null;
        }
        if (member != Member.CHANGE_TYPE && member != Member.CHANGE_TABLE) {
            return JsonTree.scalars(history()).get(member.path());
        }
        Object first = tableChanges() instanceof List<?> list && !list.isEmpty() ? list.get(0) : null;
        return JsonTree.scalars(first).get(member == Member.CHANGE_TYPE ? "type" : "id");
    }

    @Override
    protected @Nullable Object tableChanges() {
        return history().getOrDefault("tableChanges", tree(grammar.tableChanges));
    }

    private Map<String, @Nullable Object> history() {
        Map<String, @Nullable Object> history = JsonTree.membersOfUnchecked(
                WireMessage.of(JsonOutput.utf8(JsonTree.text(tree(grammar.historyRecord)))));
        if (history.isEmpty() && definition.json(grammar.historyRecord) != null) {
            throw new DecodeException("Flink CDC's historyRecord is not a string of JSON");
        }
        return history;
    }

    private @Nullable Object tree(Grammar.Member member) {
        byte[] json = definition.json(member);
        return json == null ? null : JsonTree.parse(json, 0, json.length);
    }

    @Override
    protected long number(Member member) {
        return scan.integer(grammar.scalar(member));
    }

    /** The rest of {@code source} and of the smaller objects, from copies of their JSON. */
    Supplier<Map<String, String>> extras() {
        byte[] source = scan.hasValue(grammar.source) ? scan.copyJson(grammar.source) : null;
        byte[] transaction = scan.hasValue(grammar.transaction) ? scan.copyJson(grammar.transaction) : null;
        byte[] message = scan.hasValue(grammar.message) ? scan.copyJson(grammar.message) : null;
        // The supplier must not keep this envelope, which points into the message.
        EnvelopeGrammar grammar = this.grammar;
        long eventCount = scan.integer(grammar.eventCount);
        return () -> {
            Map<String, String> extras = new LinkedHashMap<>();
            addExtras(extras, grammar.source, source);
            addExtras(extras, grammar.transaction, transaction);
            addExtras(extras, grammar.message, message);
            if (eventCount != Scan.NO_INTEGER) {
                extras.put(grammar.eventCount.toString(), Long.toString(eventCount));
            }
            return extras;
        };
    }

    private static void addExtras(Map<String, String> extras, Grammar.Member object, byte @Nullable [] json) {
        if (json != null) {
            JsonTree.forEachScalar(
                    json, (name, value) -> extraName(object + "." + name).ifPresent(extra -> extras.put(extra, value)));
        }
    }
}
