package io.changewire.json.debezium;

import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.TableId;
import io.changewire.internal.connect.DebeziumMessage.Member;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.Scan;
import java.util.EnumMap;
import java.util.Map;

/** Where the members of Debezium's message lie in one of its dialects. */
final class EnvelopeGrammar {
    /** The ways to lay the message out. */
    enum Dialect {
        USUAL,
        /** {@code CloudEventsConverter}: the images are in {@code data}, and the other members are attributes. */
        CLOUD_EVENTS,
        /** The images are strings, and the table is a collection. */
        MONGODB
    }

    final Grammar grammar = new Grammar();
    final Grammar.Member after;
    final Grammar.Member before;
    final Grammar.Member source;
    final Grammar.Member transaction;
    final Grammar.Member message;
    final Grammar.Member eventCount;
    final Grammar.Member tableChanges;

    /** Flink CDC's DDL, as a string of JSON. */
    final Grammar.Member historyRecord;

    /** MongoDB's changed fields. */
    final Grammar.Member updateDescription;

    final Grammar.Member updatedFields;
    final Grammar.Member removedFields;
    final Grammar.Member truncatedArrays;

    private final Dialect dialect;
    private final Grammar.Member specVersion;
    private final Grammar.Member datastreamsSource;

    final Map<Member, Grammar.Member> scalars = new EnumMap<>(Member.class);
    final Grammar.Member payload;
    final Grammar.Member schema;

    EnvelopeGrammar(Dialect dialect) {
        boolean isCloudEvent = dialect == Dialect.CLOUD_EVENTS;
        this.dialect = dialect;
        after = dialect == Dialect.MONGODB ? grammar.scalar("after") : grammar.rows("after");
        before = dialect == Dialect.MONGODB ? grammar.scalar("before") : grammar.rows("before");
        // A CloudEvent has a source and an id of its own, which are not Debezium's.
        source = grammar.object(isCloudEvent ? "iodebeziumsource" : "source");
        transaction = grammar.object("transaction");
        message = grammar.object("message");
        eventCount = grammar.scalar("event_count");
        tableChanges = grammar.definition("tableChanges");
        historyRecord = grammar.definition("historyRecord");
        updateDescription = grammar.object("updateDescription");
        updatedFields = grammar.scalar(updateDescription, "updatedFields");
        removedFields = grammar.names(updateDescription, "removedFields");
        truncatedArrays = grammar.definition(updateDescription, "truncatedArrays");
        for (Member member : Member.values()) {
            String[] path = member.path().split("\\.", -1);
            String name = dialect == Dialect.MONGODB && member == Member.TABLE ? "collection" : path[path.length - 1];
            if (path.length == 1) {
                boolean isAttribute = member == Member.OP || member == Member.TRANSACTION_ID;
                scalars.put(member, grammar.scalar(isCloudEvent && isAttribute ? attribute(name) : name));
            } else if (path[0].equals("source")) {
                scalars.put(member, isCloudEvent ? grammar.scalar(attribute(name)) : grammar.scalar(source, name));
            }
        }
        payload = grammar.wrapper("payload");
        schema = grammar.definition("schema");
        specVersion = grammar.definition("specversion");
        datastreamsSource = grammar.definition("source_metadata");
        if (isCloudEvent) {
            grammar.wrapper("data");
        }
        if (dialect == Dialect.MONGODB) {
            grammar.findTablesBy("collection");
        }
    }

    private static String attribute(String name) {
        return "iodebezium" + name.replace("_", "");
    }

    /** Refuses a message that fits this grammar although it is in another dialect, or is not Debezium's at all. */
    void check(Definition definition) {
        if (definition.has(specVersion) != (dialect == Dialect.CLOUD_EVENTS) || definition.has(datastreamsSource)) {
            throw new DecodeException("the message is not Debezium's envelope");
        }
    }

    Grammar.Member scalar(Member member) {
        return requireNonNull(scalars.get(member));
    }

    TableId id(Scan<?> scan) {
        return new TableId(
                scan.text(scalar(Member.DATABASE)), scan.text(scalar(Member.SCHEMA)), scan.text(scalar(Member.TABLE)));
    }
}
