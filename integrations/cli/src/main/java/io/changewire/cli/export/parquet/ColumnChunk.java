package io.changewire.cli.export.parquet;

import java.io.IOException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/**
 * One primitive column of a row group. It takes whole vectors to the library's encoders, since the library's own
 * column writer must be told of each row's end.
 */
final class ColumnChunk {
    private final ColumnDescriptor column;
    private final PrimitiveType type;
    private final ParquetProperties properties;
    private final PageWriter pages;
    private final ValuesWriter repetitions;
    private final ValuesWriter definitions;
    private final ValuesWriter values;
    private Statistics<?> statistics;
    private int entries;
    private int rows;

    ColumnChunk(ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
        this.column = column;
        this.properties = properties;
        this.pages = pages;
        type = column.getPrimitiveType();
        repetitions = properties.newRepetitionLevelWriter(column);
        definitions = properties.newDefinitionLevelWriter(column);
        values = properties.newValuesWriter(column);
        statistics = Statistics.createStats(type);
    }

    /** Adds the entries of some whole rows. A page ends only here, and so between rows. */
    void add(FieldVector vector, Slots slots, int rowCount) throws IOException {
        if (column.getMaxRepetitionLevel() > 0) {
            writeLevels(slots.repetition, repetitions);
        }
        if (column.getMaxDefinitionLevel() > 0) {
            writeLevels(slots.definition, definitions);
        }
        int[] present = slots.present();
        if (present.length > 0) {
            writeValues(vector, present);
        }
        statistics.incrementNumNulls(slots.index.length - present.length);
        entries += slots.index.length;
        rows += rowCount;
        if (rows >= properties.getPageRowCountLimit()
                || values.getBufferedSize() >= properties.getPageSizeThreshold()) {
            endPage();
        }
    }

    private static void writeLevels(int[] levels, ValuesWriter encoder) {
        for (int level : levels) {
            encoder.writeInteger(level);
        }
    }

    private void writeValues(FieldVector vector, int[] present) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> writeBooleans((BitVector) vector, present);
            case INT32 -> writeInts((BaseFixedWidthVector) vector, present);
            case INT64 -> writeLongs((BaseFixedWidthVector) vector, present);
            case FLOAT -> writeFloats(vector.getDataBuffer(), present);
            case DOUBLE -> writeDoubles(vector.getDataBuffer(), present);
            case BINARY -> writeBytes((BaseVariableWidthVector) vector, present);
            case FIXED_LEN_BYTE_ARRAY -> writeFixed((BaseFixedWidthVector) vector, present);
            case INT96 -> throw new AssertionError(type);
        }
    }

    private void writeBooleans(BitVector vector, int[] present) {
        for (int at : present) {
            boolean value = vector.get(at) != 0;
            values.writeBoolean(value);
            statistics.updateStats(value);
        }
    }

    /** A short decimal is the first bytes of its vector's little-endian number, here and in {@link #writeLongs}. */
    private void writeInts(BaseFixedWidthVector vector, int[] present) {
        ArrowBuf data = vector.getDataBuffer();
        long width = vector.getTypeWidth();
        for (int at : present) {
            int value =
                    width < Integer.BYTES ? (int) ((BaseIntVector) vector).getValueAsLong(at) : data.getInt(at * width);
            values.writeInteger(value);
            statistics.updateStats(value);
        }
    }

    private void writeLongs(BaseFixedWidthVector vector, int[] present) {
        ArrowBuf data = vector.getDataBuffer();
        long width = vector.getTypeWidth();
        for (int at : present) {
            long value = data.getLong(at * width);
            values.writeLong(value);
            statistics.updateStats(value);
        }
    }

    private void writeFloats(ArrowBuf data, int[] present) {
        for (int at : present) {
            float value = data.getFloat((long) at * Float.BYTES);
            values.writeFloat(value);
            statistics.updateStats(value);
        }
    }

    private void writeDoubles(ArrowBuf data, int[] present) {
        for (int at : present) {
            double value = data.getDouble((long) at * Double.BYTES);
            values.writeDouble(value);
            statistics.updateStats(value);
        }
    }

    private void writeBytes(BaseVariableWidthVector vector, int[] present) {
        ArrowBuf offsets = vector.getOffsetBuffer();
        byte[] data = new byte[offsets.getInt((present[present.length - 1] + 1L) * Integer.BYTES)];
        vector.getDataBuffer().getBytes(0, data);
        for (int at : present) {
            int start = offsets.getInt((long) at * Integer.BYTES);
            int end = offsets.getInt((at + 1L) * Integer.BYTES);
            // As "reused", a value that the dictionary or the statistics keep is copied, and pins no batch.
            write(Binary.fromReusedByteArray(data, start, end - start));
        }
    }

    /** Parquet's long decimals are big-endian, and Arrow's are little-endian. */
    private void writeFixed(BaseFixedWidthVector vector, int[] present) {
        boolean isDecimal = !(vector instanceof FixedSizeBinaryVector);
        ArrowBuf data = vector.getDataBuffer();
        long width = vector.getTypeWidth();
        for (int at : present) {
            byte[] value = new byte[type.getTypeLength()];
            data.getBytes(at * width, value);
            for (int low = 0, high = value.length - 1; isDecimal && low < high; low++, high--) {
                byte swapped = value[low];
                value[low] = value[high];
                value[high] = swapped;
            }
            write(Binary.fromConstantByteArray(value));
        }
    }

    private void write(Binary value) {
        values.writeBytes(value);
        statistics.updateStats(value);
    }

    private void endPage() throws IOException {
        // An encoder may give up its dictionary as it gives its bytes, so its encoding is asked for afterwards.
        BytesInput page = BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
        pages.writePage(
                page,
                entries,
                rows,
                statistics,
                repetitions.getEncoding(),
                definitions.getEncoding(),
                values.getEncoding());
        repetitions.reset();
        definitions.reset();
        values.reset();
        statistics = Statistics.createStats(type);
        entries = 0;
        rows = 0;
    }

    void finish() throws IOException {
        if (rows > 0) {
            endPage();
        }
        DictionaryPage dictionary = values.toDictPageAndClose();
        if (dictionary != null) {
            pages.writeDictionaryPage(dictionary);
        }
    }
}
