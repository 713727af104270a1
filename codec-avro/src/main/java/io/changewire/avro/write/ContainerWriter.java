package io.changewire.avro.write;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.avro.container.Compression;
import io.changewire.avro.schema.SchemaText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes rows as an object container file, whose one schema is the given one or else that of the first row. */
public final class ContainerWriter implements EventWriter {
    public static final Option<Compression> COMPRESSION = Option.choice(
                    "compression", Compression.class, "The codec of a container's blocks.")
            .withDefault("deflate");

    private final ChangeEncoder encoder;
    private final OutputStream out;
    private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());
    private boolean started;

    public ContainerWriter(ChangeEncoder encoder, Options options, OutputStream out) throws IOException {
        this.encoder = encoder;
        this.out = out;
        Compression compression = options.get(COMPRESSION);
        compression.missingLibrary().ifPresent(reason -> {
            throw new IllegalArgumentException("Cannot write Avro: " + reason);
        });
        file.setCodec(CodecFactory.fromString(compression.id()));
        Schema given = SchemaText.WRITER.find(options).orElse(null);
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
        if (!started && !events.isEmpty()) {
            start(DerivedSchema.of(((RowChange) events.get(0)).schema()));
        }
        for (WireMessage datum : data) {
            file.appendEncoded(ByteBuffer.wrap(datum.array(), datum.offset(), datum.length()));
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
