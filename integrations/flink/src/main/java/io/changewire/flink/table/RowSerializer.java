package io.changewire.flink.table;

import io.changewire.ChangeEncoder;
import io.changewire.Codecs;
import io.changewire.EncodeException;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import java.io.Serial;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Writes each of a table's rows as one message. */
final class RowSerializer implements SerializationSchema<RowData> {
    @Serial
    private static final long serialVersionUID = 1;

    private final WriteSettings settings;
    private final RowType columns;
    private transient @Nullable Function<RowData, List<WireMessage>> encode;

    RowSerializer(WriteSettings settings, RowType columns) {
        this.settings = settings;
        this.columns = columns;
    }

    @Override
    public byte[] serialize(RowData row) {
        if (encode == null) {
            ChangeEncoder encoder = Codecs.encoder(settings.format(), settings.options());
            Function<RowData, RowChange> changes = settings.changesOf(columns);
            encode = next -> encoder.encode(changes.apply(next));
        }
        List<WireMessage> messages = encode.apply(row);
        if (messages.size() != 1) {
            throw new EncodeException(
                    settings.format(),
                    "a Flink connector takes one message for each row, and the encoder's options made "
                            + messages.size());
        }
        return messages.get(0).toByteArray();
    }
}
