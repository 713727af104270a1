package io.changewire.json.ogg;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.internal.flat.GoldenGate;
import io.changewire.internal.flat.Producer;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Changes;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar;
import io.changewire.json.scan.Grammar.Member;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.ScanningDecoder;
import io.changewire.json.table.JsonTable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What GoldenGate's messages mean. A column that an image leaves out was not in the trail, and is absent. */
final class OggDecoder extends ScanningDecoder<JsonTable> {
    private static final Grammar GRAMMAR = new Grammar();
    private static final Member AFTER = GRAMMAR.rows("after");
    private static final Member BEFORE = GRAMMAR.rows("before");
    private static final Member TABLE = GRAMMAR.scalar("table");
    private static final Member OP_TYPE = GRAMMAR.scalar("op_type");
    private static final Member OP_TS = GRAMMAR.scalar("op_ts");
    private static final Member CURRENT_TS = GRAMMAR.scalar("current_ts");
    private static final Member POS = GRAMMAR.scalar("pos");
    private static final Member TOKENS = GRAMMAR.object("tokens");
    private static final Member KEY = GRAMMAR.names("primary_keys");
    private static final Member[] EXTRAS = {POS, OP_TS, CURRENT_TS};

    private final JsonTable.Context context;
    private final TrailTyping typing;
    private final GoldenGate times;

    OggDecoder(Options options) {
        super(GRAMMAR, options);
        context = new JsonTable.Context(options, budget, OggDecoder::id, TABLE);
        typing = new TrailTyping(options);
        times = new GoldenGate(options);
    }

    /** The name is {@code owner.table}, or {@code container.owner.table}. */
    private static TableId id(Scan<?> scan) {
        return Producer.dotted(scan.text(TABLE));
    }

    @Override
    protected JsonTable table(Definition definition) {
        return new JsonTable(context, definition, typing);
    }

    @Override
    protected List<ChangeEvent> events(Scan<JsonTable> scan, WireMessage message) {
        return switch (scan.letter(OP_TYPE)) {
            case 'I' -> row(scan, Operation.INSERT);
            case 'U' -> row(scan, Operation.UPDATE);
            case 'D' -> row(scan, Operation.DELETE);
            case 'T' -> List.of(new Truncate(id(scan), "", source(scan)));
            default -> throw scan.failure(OP_TYPE, scan.hasValue(OP_TYPE) ? "is none of I, U, D and T" : "is missing");
        };
    }

    private List<ChangeEvent> row(Scan<JsonTable> scan, Operation operation) {
        Member image = operation == Operation.DELETE ? BEFORE : AFTER;
        Row row = scan.row(image);
        if (row == null) {
            throw new DecodeException("the " + operation + " has no row in '" + image + "'").in(id(scan));
        }
        RowSchema schema = scan.table().schema(scan, scan.table().definition().names(KEY));
        if (schema == null) {
            return List.of();
        }
        Row before = operation == Operation.UPDATE ? scan.row(BEFORE) : null;
        RowChange.Builder change = before == null || before.isEmpty()
                ? RowChange.builder(operation, Changes.image(scan, schema, row))
                : Changes.update(scan, schema, before, row, false, null);
        return List.of(change.source(source(scan)).build());
    }

    /** The times name no zone, so they become instants only under {@code time-zone}. Their text is among the extras. */
    private Source source(Scan<?> scan) {
        Supplier<Map<String, String>> scalars = scan.lazyTexts(EXTRAS);
        byte[] tokens = scan.hasValue(TOKENS) ? scan.copyJson(TOKENS) : null;
        Source.Builder source =
                Source.builder().lazyExtras(tokens == null ? scalars : () -> withTokens(scalars.get(), tokens));
        if (!times.hasZone()) {
            return source.build();
        }
        long time = millis(scan, OP_TS);
        if (time != GoldenGate.NO_TIME) {
            source.timeMillis(time);
        }
        long captureTime = millis(scan, CURRENT_TS);
        if (captureTime != GoldenGate.NO_TIME) {
            source.captureTimeMillis(captureTime);
        }
        return source.build();
    }

    private static Map<String, String> withTokens(Map<String, String> extras, byte[] tokens) {
        JsonTree.scalarsOf(tokens).forEach((name, value) -> extras.put("tokens." + name, value));
        return extras;
    }

    private long millis(Scan<?> scan, Member member) {
        try {
            return times.millis(member.toString(), scan.text(member));
        } catch (DecodeException e) {
            throw scan.failure(member, "is no time in the zone of the option time-zone");
        }
    }
}
