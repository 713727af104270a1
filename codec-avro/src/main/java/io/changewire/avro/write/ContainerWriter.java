package io.changewire.avro.write;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.EncodeException;
import io.changewire.EventWriter;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.WireMessage;
import io.changewire.avro.container.Compression;
import io.changewire.avro.schema.SchemaText;
import io.changewire.spi.SchemaCache;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.jspecify.annotations.Nullable;

/** Writes rows as an object container file, whose one schema is the given one or else that of the first row. */
public final class ContainerWriter implements EventWriter {
    public static final Option<Compression> COMPRESSION = Option.choice(
                    "compression", Compression.class, "The codec of a container's blocks.")
            .withDefault("deflate");

    private final ChangeEncoder encoder;
    private final OutputStream out;
    private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());
    private final SchemaCache<Schema> derived = new SchemaCache<>(DerivedSchema::of);
    private final @Nullable Schema given;
    private @Nullable RowSchema first;
    private boolean started;

    public ContainerWriter(ChangeEncoder encoder, Options options, OutputStream out) throws IOException {
        this.encoder = encoder;
        this.out = out;
        Compression compression = options.get(COMPRESSION);
        compression.missingLibrary().ifPresent(reason -> {
            throw new IllegalArgumentException("Cannot write Avro: " + reason);
        });
        file.setCodec(CodecFactory.fromString(compression.id()));
        given = SchemaText.WRITER.find(options).orElse(null);
        if (given != null) {
            start(given);
        }
    }

    @Override
    public boolean supports(ChangeEvent.Kind kind) {
        return encoder.supports(kind);
    }

    @Override
    public void write(List<? extends ChangeEvent> events) throws IOException {
        List<WireMessage> data = encoder.encode(events);
        if (given == null && !events.isEmpty()) {
            RowSchema rows = first != null ? first : ((RowChange) events.get(0)).schema();
            events.forEach(event -> requireSame(rows, ((RowChange) event).schema()));
            first = rows;
            start(derived.get(rows));
        }
        for (WireMessage datum : data) {
            file.appendEncoded(ByteBuffer.wrap(datum.array(), datum.offset(), datum.length()));
        }
    }

    private void requireSame(RowSchema rows, RowSchema other) {
        if (!other.equals(rows)
                && !(other.table().equals(rows.table()) && derived.get(other).equals(derived.get(rows)))) {
            throw new EncodeException(
                    RowEncoder.FORMAT,
                    "a container has one schema, and this row of " + other.table() + " differs from the first, of "
                            + rows.table() + "; keep one table with include-tables, or give the option schema");
        }
    }

    private void start(Schema schema) throws IOException {
        if (!started) {
            file.create(schema, out);
            started = true;
        }
    }

    @Override
    public void flush() throws IOException {
        if (started) {
            file.flush();
        }
    }

    /** Without any row, the file is still a container, of a record without fields. */
    @Override
    public void close() throws IOException {
        start(Schema.createRecord("empty", null, null, false, List.of()));
        file.close();
    }

    @Override
    public String toString() {
        return encoder + " as a container";
    }
}
