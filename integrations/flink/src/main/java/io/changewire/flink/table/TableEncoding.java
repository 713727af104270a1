package io.changewire.flink.table;

import io.changewire.flink.row.FlinkTypes;
import java.util.function.BiFunction;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Hands a connector its writer.
 *
 * @param <W> the writer that the connector wants
 */
final class TableEncoding<W> implements EncodingFormat<W> {
    private final TableOptions options;
    private final BiFunction<WriteSettings, RowType, W> newWriter;

    TableEncoding(TableOptions options, BiFunction<WriteSettings, RowType, W> newWriter) {
        this.options = options;
        this.newWriter = newWriter;
    }

    @Override
    public W createRuntimeEncoder(DynamicTableSink.Context context, DataType physical) {
        RowType columns = (RowType) physical.getLogicalType();
        // Refuses an unsupported type now, rather than on the cluster.
        FlinkTypes.checkSupported(columns);
        return newWriter.apply(options.forWriting(), columns);
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return options.mode().toFlink();
    }
}
