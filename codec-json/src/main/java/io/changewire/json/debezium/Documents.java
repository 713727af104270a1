package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cache.HashIndex;
import io.changewire.json.debezium.DocumentLayout.Images;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the documents in a change of MongoDB's tell of its row. Each is the UTF-8 of Extended JSON. */
final class Documents {
    static final String WHOLE_UPDATES = "set the connector's capture.mode to change_streams_update_full";

    /** Roughly the memory of a scanner, apart from its shapes. */
    private static final int MATCHER_BYTES = 1 << 14;

    /** What an {@code updateDescription} tells. */
    record Update(@Nullable WireMessage fields, List<String> removed, boolean truncatesArrays) {}

    private final Options options;
    private final CacheBudget budget;
    private final HashIndex<DocumentLayout> layouts = new HashIndex<>();
    private final ExtendedJson library;
    private final Map<TableId, DocumentMatcher> matchers = new HashMap<>();
    private final boolean usesShapes;

    Documents(Options options, CacheBudget budget) {
        this.options = options;
        this.budget = budget;
        library = new ExtendedJson(options.get(Limits.MAX_COLUMNS));
        usesShapes = options.get(Options.SHAPES);
    }

    /** A removed field is NULL, so that a sink which merges updates clears it. */
    Images ofWhole(TableId table, @Nullable WireMessage before, @Nullable WireMessage after, List<String> removed) {
        Document old = before == null ? null : read(table, before);
        Document current = after == null ? null : read(table, after);
        if (current != null && !removed.isEmpty()) {
            Set<String> present = new HashSet<>(current.names);
            current = current.with(removed.stream()
                    .filter(name -> !isNested(name) && !present.contains(name))
                    .toList());
        }
        return images(table, old, current, true);
    }

    /** An update that tells only the fields that it changed. */
    Images ofChangedFields(TableId table, @Nullable WireMessage before, @Nullable String id, Update update) {
        Document old = before == null ? null : read(table, before);
        Document changed = update.fields() == null ? new Document(List.of()) : read(table, update.fields());
        changed = changed.with(update.removed());
        // The field's new value is unknown, and to leave it out would say that it is unchanged.
        if (changed.names.stream().anyMatch(Documents::isNested) || update.truncatesArrays()) {
            throw new DecodeException("MongoDB's update changes a part of a field, and does not tell the rest of it")
                    .advise(WHOLE_UPDATES)
                    .in(table);
        }
        return images(table, old, withId(changed, id), false);
    }

    Images ofDeleted(TableId table, @Nullable String id) {
        return images(table, withId(new Document(List.of()), id), null, false);
    }

    private Document withId(Document document, @Nullable String id) {
        if (id == null) {
            return document;
        }
        Document keyed = document.with(List.of(DocumentLayout.ID));
        library.readValue(keyed, document.names.size(), id);
        return keyed;
    }

    private static boolean isNested(String path) {
        return path.indexOf('.') >= 0;
    }

    private Document read(TableId table, WireMessage json) {
        Document matched =
                usesShapes ? matchers.computeIfAbsent(table, this::newMatcher).match(json) : null;
        return matched != null ? matched : library.read(Utf8.decode(json.array(), json.offset(), json.length()));
    }

    private DocumentMatcher newMatcher(TableId table) {
        budget.charge(MATCHER_BYTES + 2L * table.toString().length());
        return new DocumentMatcher(library, options, budget);
    }

    private Images images(TableId table, @Nullable Document before, @Nullable Document after, boolean isWhole) {
        DocumentLayout.Key key = new DocumentLayout.Key(
                table, isWhole, before == null ? List.of() : before.names, after == null ? List.of() : after.names);
        int hash = key.hashCode();
        DocumentLayout layout = layouts.get(hash);
        if (layout == null || !layout.key.equals(key)) {
            layout = new DocumentLayout(key, options, budget);
            layouts.put(hash, layout);
        }
        return layout.images(before, after);
    }

    void clear() {
        layouts.clear();
        matchers.clear();
    }
}
