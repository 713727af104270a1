package io.changewire.internal.table;

import io.changewire.TableId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table and the fields of its key. The order keeps a hash map quick where many names have one hash. */
public record KeyedTable(TableId table, List<String> key) implements Comparable<KeyedTable> {
    @Override
    public int compareTo(KeyedTable other) {
        int order = table.compareTo(other.table);
        return order != 0 ? order : Arrays.compare(key.toArray(new String[0]), other.key.toArray(new String[0]));
    }

    // As in TableId: a record's own equals and hashCode are slow to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyedTable that && table.equals(that.table) && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return 31 * table.hashCode() + key.hashCode();
    }
}
