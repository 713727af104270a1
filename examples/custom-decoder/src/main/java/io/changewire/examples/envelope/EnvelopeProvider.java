package io.changewire.examples.envelope;

import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import io.changewire.spi.TextRows;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Provides format {@code envelope}: one row a message, as {@code envelope.proto} defines it. */
public final class EnvelopeProvider implements DecoderProvider {
    private static final Option<List<String>> KEY =
            Option.of("key-columns", "names and commas", text -> List.of(text.split(" *, *")), "The primary key.");
    private static final Map<String, Operation> OPERATIONS =
            Map.of("insert", Operation.INSERT, "update", Operation.UPDATE, "delete", Operation.DELETE);

    @Override
    public String format() {
        return "envelope";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(KEY);
    }

    @Override
    public boolean recognizes(WireMessage message) throws IOException {
        return OPERATIONS.containsKey(ProtoFields.of(message).text(6));
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        TextRows rows = new TextRows(options);
        List<String> key = options.find(KEY).orElse(List.of());
        return message -> {
            ProtoFields in = ProtoFields.of(message);
            Operation operation = OPERATIONS.get(in.text(6));
            RowImage row = rows.row(TableId.of(in.text(4), in.text(5)), key, in.map(7));
            if (operation == null || row.size() == 0) {
                throw new DecodeException("an envelope needs columns, and an eventType of insert, update or delete");
            }
            return List.of(RowChange.builder(operation, row).source(source(in)).build());
        };
    }

    // In proto3 a field that is not set reads as empty or 0.
    private static Source source(ProtoFields in) throws IOException {
        if (in.number(2) < 0) {
            throw new DecodeException("the logfileoffset is negative");
        }
        Source.Builder source = Source.builder();
        if (!in.text(1).isEmpty()) {
            source.position(in.text(1), in.number(2));
        }
        return (in.number(3) == 0 ? source : source.timeMillis(in.number(3))).build();
    }
}
