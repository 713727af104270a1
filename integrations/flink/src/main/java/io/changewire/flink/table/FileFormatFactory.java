package io.changewire.flink.table;

import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.connector.file.table.factories.BulkWriterFormatFactory;
import org.apache.flink.connector.file.table.format.BulkDecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * Format {@code changewire} for the {@code filesystem} connector, which would otherwise cut binary input at each
 * newline byte. Flink finds it by itself, and passes over it where that connector is missing.
 */
public final class FileFormatFactory extends FormatFactoryBase
        implements BulkReaderFormatFactory, BulkWriterFormatFactory {
    @Override
    public BulkDecodingFormat<RowData> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        return new FileDecoding(new TableOptions(context, options));
    }

    @Override
    public EncodingFormat<BulkWriter.Factory<RowData>> createEncodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        return new TableEncoding<>(new TableOptions(context, options), FileWriterFactory::new);
    }

    private static final class FileDecoding extends TableDecoding<BulkFormat<RowData, FileSourceSplit>>
            implements BulkDecodingFormat<RowData> {
        FileDecoding(TableOptions options) {
            super(options, FileFormat::new);
        }
    }
}
