package io.changewire.arrow;

import io.changewire.RowSchema;
import io.changewire.TableId;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Changes of one table under one schema, in their order. It has at least one row. */
public final class TableBatch {
    private final RowSchema schema;
    private final String prefix;
    private final VectorSchemaRoot vectors;

    TableBatch(RowSchema schema, String prefix, VectorSchemaRoot vectors) {
        this.schema = schema;
        this.prefix = prefix;
        this.vectors = vectors;
    }

    public TableId table() {
        return schema.table();
    }

    /** The table's columns and key. Its columns are the last of {@link #vectors()}, in this order. */
    public RowSchema schema() {
        return schema;
    }

    /**
     * The batcher's own columns, and then the table's. The batcher frees them when its consumer returns. To keep them
     * longer, call {@code vectors().slice(0)}, which copies no value, and close the result yourself.
     */
    public VectorSchemaRoot vectors() {
        return vectors;
    }

    /**
     * What the names of the batcher's own columns start with. It is one underscore, as in {@code _op}, or as many more
     * as it takes to differ from the table's names.
     */
    public String prefix() {
        return prefix;
    }

    @Override
    public String toString() {
        return "TableBatch[" + table() + ", " + vectors.getRowCount() + " rows]";
    }
}
