package io.changewire.avro.schema;

import java.io.IOException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One place to look for writers' schemas. Its {@code toString} names it in errors. Safe to share between threads. */
interface SchemaSource {
    /**
     * The schema, or null if this place does not know the id.
     *
     * @throws IOException with a text that is fit for users and holds no secret
     */
    @Nullable
    Schema find(SchemaId id) throws IOException;
}
