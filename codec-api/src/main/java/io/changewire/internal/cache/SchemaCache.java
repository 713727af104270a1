package io.changewire.internal.cache;

import io.changewire.Column;
import io.changewire.RowSchema;
import java.util.function.Function;

/**
 * Remembers what an encoder or an engine prepares for each {@link RowSchema}, in bounded memory. Not safe for use by
 * several threads.
 *
 * @param <V> what is prepared; it should take no more than a few times the schema's own memory
 */
public final class SchemaCache<V> {
    public static final long MAX_BYTES = 32 << 20;

    // Each thread's decoder has its own copy of a schema, and to compare two copies is to compare every column.
    private final BoundedCache<RowSchema, V> byInstance =
            BoundedCache.byIdentity(MAX_BYTES, (schema, unused) -> weight(schema));
    private final Function<RowSchema, V> byValue;

    public SchemaCache(Function<RowSchema, V> prepare) {
        BoundedCache<RowSchema, V> prepared = BoundedCache.byValue(MAX_BYTES, (schema, unused) -> weight(schema));
        byValue = schema -> prepared.get(schema, prepare);
    }

    public V get(RowSchema schema) {
        return byInstance.get(schema, byValue);
    }

    /** Roughly the memory of a schema and of what is prepared for it. */
    public static long weight(RowSchema schema) {
        long weight = 512 + 4L * schema.table().toString().length();
        for (Column column : schema.columns()) {
            weight += 512
                    + 8L * (column.name().length() + column.type().declared().length());
        }
        return weight;
    }
}
