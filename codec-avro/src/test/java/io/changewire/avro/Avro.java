package io.changewire.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** Makes test input with Apache Avro's own writers. Schemas are written with single quotes. */
final class Avro {
    static final String USER = fields(
                    "{'name':'name','type':'string'}",
                    "{'name':'favorite_number','type':['int','null']}",
                    "{'name':'favorite_color','type':['string','null']}")
            .replace("\"Row\"", "\"User\",\"namespace\":\"example.avro\"");

    private Avro() {}

    /** The JSON of a record named Row. */
    static String fields(String... fields) {
        return json("{'type':'record','name':'Row','fields':[" + String.join(",", fields) + "]}");
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static Schema schema(String text) {
        return new Schema.Parser().parse(json(text));
    }

    static GenericRecord record(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int field = 0; field < values.length; field++) {
            record.put(field, values[field] instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : values[field]);
        }
        return record;
    }

    static byte[] datum(GenericRecord record) {
        return datum(record.getSchema(), record);
    }

    static byte[] datum(Schema schema, Object value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(schema).write(value, EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** A container with at most {@code perBlock} values in each block. */
    static byte[] container(Schema schema, String codec, int perBlock, List<?> values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(CodecFactory.fromString(codec)).create(schema, out, new byte[16]);
            for (int i = 1; i <= values.size(); i++) {
                file.append(values.get(i - 1));
                if (i % perBlock == 0) {
                    file.sync();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    static byte[] framed(int id, byte[] datum) {
        return ByteBuffer.allocate(5 + datum.length)
                .put((byte) 0)
                .putInt(id)
                .put(datum)
                .array();
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    /** A decoder of bare data. */
    static ChangeDecoder decoder(Object schema) {
        return Codecs.decoder("avro", Map.of("schema", json(schema.toString())));
    }

    static RowImage onlyRow(List<ChangeEvent> events) {
        assertThat(events).hasSize(1);
        return ((RowChange) events.get(0)).row();
    }
}
