package io.changewire.avro;

import io.changewire.ChangeEncoder;
import io.changewire.EncodeException;
import io.changewire.EventWriter;
import io.changewire.Framing;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowSchema;
import io.changewire.avro.container.ContainerFraming;
import io.changewire.avro.schema.SchemaText;
import io.changewire.avro.write.ContainerWriter;
import io.changewire.avro.write.DerivedSchema;
import io.changewire.avro.write.RowEncoder;
import io.changewire.spi.EncoderProvider;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;

/** Writes format {@code avro}: an encoder gives a bare datum for each row, and a writer a container file. */
public final class AvroEncoderProvider implements EncoderProvider {
    /**
     * The JSON of the schema that such rows are written with when the options give none. A reader of bare data needs it.
     *
     * @throws EncodeException if a column's type does not tell enough
     */
    public static String schemaOf(RowSchema rows) {
        return DerivedSchema.of(rows).toString();
    }

    @Override
    public String format() {
        return AvroProvider.FORMAT;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(
                SchemaText.WRITER.text(),
                SchemaText.WRITER.file(),
                ContainerWriter.COMPRESSION,
                RowEncoder.CHANGES_AS_ROWS,
                RowEncoder.FILL_DEFAULTS);
    }

    @Override
    public Framing framing() {
        return ContainerFraming.INSTANCE;
    }

    @Override
    public ChangeEncoder newEncoder(Options options) {
        return encoders(options).get();
    }

    @Override
    public Supplier<ChangeEncoder> encoders(Options options) {
        return RowEncoder.sharingOneSchema(options);
    }

    @Override
    public EventWriter newWriter(ChangeEncoder encoder, Options options, OutputStream out) throws IOException {
        return new ContainerWriter(encoder, options, out);
    }

    @Override
    public String toString() {
        return format();
    }
}
