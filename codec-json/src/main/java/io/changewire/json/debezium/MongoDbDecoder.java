package io.changewire.json.debezium;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.RepeatedText;
import io.changewire.internal.connect.DebeziumMessage.Member;
import io.changewire.internal.table.TableFilter;
import io.changewire.json.debezium.DocumentLayout.Images;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.ScanningDecoder;
import io.changewire.json.scan.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a message of Debezium's MongoDB connector into its event. */
final class MongoDbDecoder extends ScanningDecoder<MongoDbDecoder.Described> {
    static final String CONNECTOR = "mongodb";

    record Described(Definition definition, List<String> removed) implements Table {}

    private final EnvelopeGrammar grammar;
    private final Options options;
    private final TableFilter filter;
    private final RepeatedText files = new RepeatedText();
    private @Nullable Documents documents;

    MongoDbDecoder(EnvelopeGrammar grammar, Options options) {
        super(grammar.grammar, options);
        this.grammar = grammar;
        this.options = options;
        filter = TableFilter.of(options);
    }

    @Override
    protected Described table(Definition definition) {
        grammar.check(definition);
        return new Described(definition, definition.names(grammar.removedFields));
    }

    @Override
    protected List<ChangeEvent> events(Scan<Described> scan, WireMessage message) {
        Envelope envelope = new Envelope(grammar, scan, scan.table().definition(), files);
        if (!CONNECTOR.equals(envelope.text(Member.CONNECTOR))) {
            throw new DecodeException("the message is not MongoDB's");
        }
        String op = scan.text(grammar.scalar(Member.OP));
        TableId table = envelope.table();
        // The documents of an unwanted collection must not stop the stream.
        if (!op.isEmpty() && !filter.keeps(table)) {
            return List.of();
        }
        WireMessage before = document(scan, grammar.before);
        WireMessage after = document(scan, grammar.after);
        Images images;
        if (before != null || after != null) {
            boolean isPartial = op.equals("u") && after == null;
            images = isPartial
                    ? documents().ofChangedFields(table, before, null, update(scan))
                    : documents().ofWhole(table, before, after, scan.table().removed());
        } else if (op.equals("u")) {
            images = documents().ofChangedFields(table, null, id(message.key()), update(scan));
        } else if (op.equals("d")) {
            images = documents().ofDeleted(table, id(message.key()));
        } else {
            images = new Images(null, null);
        }
        return List.of(envelope.toEvent(images.before(), images.after(), envelope.extras()));
    }

    private static @Nullable WireMessage document(Scan<?> scan, Grammar.Member image) {
        return scan.hasValue(image) ? scan.utf8(image) : null;
    }

    private Documents.Update update(Scan<Described> scan) {
        if (!scan.hasValue(grammar.updateDescription)) {
            throw new DecodeException("MongoDB's update has neither its document nor an updateDescription")
                    .advise(Documents.WHOLE_UPDATES);
        }
        byte[] json = scan.table().definition().json(grammar.truncatedArrays);
        boolean truncatesArrays =
                json != null && JsonTree.parse(json, 0, json.length) instanceof List<?> arrays && !arrays.isEmpty();
        return new Documents.Update(
                document(scan, grammar.updatedFields), scan.table().removed(), truncatesArrays);
    }

    /** The Extended JSON of {@code _id}, which the key holds as a string; null without such a key. */
    private static @Nullable String id(byte @Nullable [] key) {
        Map<String, @Nullable Object> members = JsonTree.membersOfUnchecked(WireMessage.of(key));
        return JsonTree.members(members.getOrDefault("payload", members)).get("id") instanceof String id ? id : null;
    }

    @Override
    protected void clear() {
        if (documents != null) {
            documents.clear();
        }
    }

    private Documents documents() {
        if (documents == null) {
            try {
                documents = new Documents(options, budget);
            } catch (NoClassDefFoundError e) {
                throw new UnavailableException(
                        "Cannot decode MongoDB's documents without the library org.mongodb:bson; add it", null);
            }
        }
        return documents;
    }
}
