package io.changewire.json.debezium;

import io.changewire.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The top-level fields of one of MongoDB's documents. Of two with one name, the later counts. */
final class Document {
    final List<String> names;
    final @Nullable Object[] values;

    /** A field that is null has no kind. */
    final @Nullable Kind[] kinds;

    /** A document whose fields are all null so far. */
    Document(List<String> names) {
        this.names = names;
        values = new Object[names.size()];
        kinds = new Kind[names.size()];
    }

    void set(int field, Kind kind, Object value) {
        kinds[field] = kind;
        values[field] = value;
    }

    /** This document and then further fields, which are null so far. */
    Document with(List<String> more) {
        List<String> all = new ArrayList<>(names);
        all.addAll(more);
        Document longer = new Document(all);
        System.arraycopy(values, 0, longer.values, 0, values.length);
        System.arraycopy(kinds, 0, longer.kinds, 0, kinds.length);
        return longer;
    }
}
