package io.changewire.examples.envelope;

import com.google.protobuf.CodedOutputStream;
import io.changewire.BinlogPosition;
import io.changewire.RowChange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Locale;

/** Stands in for the producer, so that tests can make messages. The decoder does not need it. */
public final class EnvelopeWriter {
    private EnvelopeWriter() {}

    /** The message for a change, with {@link RowChange#row()} as text. A protobuf map has no NULL, so one is left out. */
    public static byte[] write(RowChange change) {
        return bytesOf(out -> {
            BinlogPosition position = change.source().position().orElse(new BinlogPosition("", 0));
            out.writeString(1, position.file());
            out.writeInt64(2, position.offset());
            out.writeInt64(3, change.source().time().orElse(Instant.EPOCH).toEpochMilli());
            out.writeString(4, change.table().database());
            out.writeString(5, change.table().name());
            out.writeString(6, change.operation().name().toLowerCase(Locale.ROOT));
            for (String name : change.row().toMap().keySet()) {
                String value = change.row().getString(name);
                if (value != null) {
                    out.writeByteArray(7, bytesOf(column -> {
                        column.writeString(1, name);
                        column.writeString(2, value);
                    }));
                }
            }
        });
    }

    private static byte[] bytesOf(Fields fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        try {
            fields.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private interface Fields {
        void writeTo(CodedOutputStream out) throws IOException;
    }
}
