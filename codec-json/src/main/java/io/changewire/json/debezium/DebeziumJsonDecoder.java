package io.changewire.json.debezium;

import io.changewire.ChangeEvent;
import io.changewire.Options;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.WireMessage;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.ScanningDecoder;
import io.changewire.json.table.JsonTable;
import io.changewire.spi.ByteRun;
import io.changewire.spi.RepeatedText;
import io.changewire.spi.connect.DebeziumMessage.Member;
import io.changewire.spi.connect.UnavailableValue;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a scan of Debezium's message into its event. */
final class DebeziumJsonDecoder extends ScanningDecoder<JsonTable> {
    /** The placeholder for an unlogged value, in each form that it takes: as text, as bytes, in arrays and in a map. */
    private static final ByteRun[] UNAVAILABLE =
            UnavailableValue.inJson().stream().map(ByteRun::of).toArray(ByteRun[]::new);

    private static final Grammar.Member OP = Envelope.scalar(Member.OP);

    private final Options options;
    private final JsonTable.Context context;
    private final KeyFields keys;
    private final RepeatedText files = new RepeatedText();

    DebeziumJsonDecoder(Options options) {
        super(Envelope.GRAMMAR, options);
        this.options = options;
        context = new JsonTable.Context(
                options,
                budget,
                Envelope::id,
                Envelope.scalar(Member.TABLE),
                Envelope.scalar(Member.DATABASE),
                Envelope.scalar(Member.SCHEMA));
        keys = new KeyFields(budget, options);
    }

    @Override
    protected JsonTable table(Definition definition) {
        return new JsonTable(
                context, definition, new DebeziumTyping(definition.json(Envelope.SCHEMA), options, budget));
    }

    @Override
    protected List<ChangeEvent> events(Scan<JsonTable> scan, WireMessage message) throws IOException {
        Envelope envelope = new Envelope(scan, files);
        Row before = scan.row(Envelope.BEFORE);
        Row after = scan.row(Envelope.AFTER);
        if (before == null && after == null) {
            if (envelope.isTombstone()) {
                return List.of();
            }
            if (!scan.hasValue(OP)) {
                envelope.checkIsDebeziums();
            }
            return List.of(envelope.toEvent(null, null, envelope.extras()));
        }
        RowSchema schema = scan.table().schema(scan, keys.of(message.key()));
        if (schema == null) {
            return List.of();
        }
        return List.of(envelope.toEvent(image(scan, schema, before), image(scan, schema, after), envelope.extras()));
    }

    private static @Nullable RowImage image(Scan<?> scan, RowSchema schema, @Nullable Row row) {
        if (row == null) {
            return null;
        }
        scan.makeAbsent(row, UNAVAILABLE);
        return scan.image(schema, row);
    }

    @Override
    protected void clear() {
        keys.clear();
    }
}
