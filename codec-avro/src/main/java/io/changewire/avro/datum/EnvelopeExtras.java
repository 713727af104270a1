package io.changewire.avro.datum;

import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.spi.Cells;
import io.changewire.spi.connect.DebeziumMessage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The fields of Debezium's message that have no place in its event. They are read again from its bytes on request. */
final class EnvelopeExtras implements Supplier<Map<String, String>> {
    final byte[] bytes;
    private final RecordNode record;

    EnvelopeExtras(RecordNode record, byte[] bytes) {
        this.record = record;
        this.bytes = bytes;
    }

    /** The message as a plain record. */
    RowImage whole() {
        return record.read(Input.ofChecked(bytes, Cells.span(0, bytes.length)));
    }

    @Override
    public Map<String, String> get() {
        Map<String, String> extras = new LinkedHashMap<>();
        RowImage whole = whole();
        for (int field = 0; field < whole.size(); field++) {
            String name = whole.schema().column(field).name();
            if (EnvelopePlan.IMAGES.contains(name)) {
                continue;
            }
            RowImage group = whole.schema().column(field).type().kind() == Kind.ROW ? whole.getRow(field) : null;
            if (group == null) {
                add(name, whole, field, extras);
            }
            for (int inner = 0; group != null && inner < group.size(); inner++) {
                add(name + "." + group.schema().column(inner).name(), group, inner, extras);
            }
        }
        return extras;
    }

    private static void add(String path, RowImage holder, int field, Map<String, String> extras) {
        DebeziumMessage.extraName(path).ifPresent(name -> {
            try {
                extras.computeIfAbsent(name, unused -> holder.getString(field));
            } catch (DecodeException e) {
                // A source is compared and printed with its extras, and neither may throw.
                extras.put(name, "<" + e.reason() + ">");
            }
        });
    }
}
