package io.changewire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StoredFormWriter} wrote. Damage shows as any runtime exception, and sizes no allocation. */
final class StoredFormReader {
    // A nested record costs a level for its schema and one for its type, and lists and maps lie between records.
    private static final int MAX_DEPTH = 4 * Limits.MAX_NESTING;
    private static final int FIRST_CHUNK = 1 << 16;

    private final DataInput in;
    private final List<Object> shared = new ArrayList<>();
    private int depth;

    StoredFormReader(DataInput in) {
        this.in = in;
    }

    ChangeEvent event() throws IOException {
        ChangeEvent.Kind kind = ChangeEvent.Kind.valueOf(text());
        Source source = source();
        return switch (kind) {
            case ROW -> rowChange(source);
            case SCHEMA_CHANGE -> new SchemaChange(SchemaChange.Type.valueOf(text()), table(), text(), source);
            case TRUNCATE -> new Truncate(table(), text(), source);
            case STATEMENT -> new Statement(table(), text(), in.readBoolean(), source);
            case TRANSACTION -> new TransactionMark(TransactionMark.Type.valueOf(text()), text(), source);
            case HEARTBEAT -> new Heartbeat(source);
        };
    }

    RowKey key() throws IOException {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        ((Map<?, ?>) required()).forEach((name, value) -> values.put((String) name, value));
        return RowKey.of(values);
    }

    private RowChange rowChange(Source source) throws IOException {
        Operation operation = Operation.valueOf(text());
        int rowIndex = integer();
        boolean snapshot = in.readBoolean();
        return RowChange.builder(operation, (RowImage) value(), (RowImage) value())
                .source(source)
                .rowIndex(rowIndex)
                .snapshot(snapshot)
                .build();
    }

    private Source source() throws IOException {
        Source.Builder source = Source.builder();
        if (value() instanceof Instant time) {
            source.timeMillis(time.toEpochMilli());
        }
        if (value() instanceof Instant time) {
            source.captureTimeMillis(time.toEpochMilli());
        }
        String file = (String) value();
        long offset = number();
        if (file != null) {
            source.position(file, offset);
        }
        if (value() instanceof Long serverId) {
            source.serverId(serverId);
        }
        source.gtid((String) value());
        Map<String, String> extras = new LinkedHashMap<>();
        ((Map<?, ?>) required()).forEach((name, value) -> extras.put((String) name, (String) value));
        return source.extras(extras).build();
    }

    private TableId table() throws IOException {
        return new TableId(text(), text(), text());
    }

    private RowSchema schema() throws IOException {
        int reference = integer();
        if (reference >= 0) {
            return (RowSchema) shared.get(reference);
        }
        RowSchema.Builder schema = RowSchema.builder(table()).key(texts());
        for (int left = integer(); left > 0; left--) {
            schema.column(new Column(text(), type(), integer()));
        }
        return share(schema.build());
    }

    private ColumnType type() throws IOException {
        int reference = integer();
        if (reference >= 0) {
            return (ColumnType) shared.get(reference);
        }
        descend();
        ColumnType.Builder type =
                ColumnType.builder(ColumnType.Kind.valueOf(text())).declared(text());
        int precision = integer();
        if (precision >= 0) {
            type.precision(precision);
        }
        int scale = integer();
        if (scale >= 0) {
            type.scale(scale);
        }
        type.labels(texts());
        if (value() instanceof String zone) {
            type.zone(ZoneId.of(zone));
        }
        if (in.readBoolean()) {
            type.element(type());
        }
        if (in.readBoolean()) {
            type.fields(schema());
        }
        depth--;
        return share(type.build());
    }

    private <T> T share(T value) {
        shared.add(value);
        return value;
    }

    private void descend() {
        if (++depth > MAX_DEPTH) {
            throw new IllegalStateException("Nested too deeply");
        }
    }

    private @Nullable Object value() throws IOException {
        descend();
        Object value = switch (StoredValue.withCode(in.readUnsignedByte())) {
            case NULL -> null;
            case BOOLEAN -> in.readBoolean();
            case INT -> integer();
            case LONG -> number();
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case DECIMAL -> new BigDecimal(new BigInteger(bytes()), integer());
            case TEXT -> text();
            case BYTES -> bytes();
            case DATE -> LocalDate.ofEpochDay(number());
            case DATETIME -> LocalDateTime.ofEpochSecond(number(), integer(), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(number(), number());
            case DURATION -> Duration.ofSeconds(number(), number());
            case INVALID_DATE -> new InvalidDate(text());
            case LIST -> list();
            case MAP -> map();
            case ROW -> row();
        };
        depth--;
        return value;
    }

    private Object required() throws IOException {
        return requireNonNull(value());
    }

    private List<@Nullable Object> list() throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            list.add(value());
        }
        return list;
    }

    private Map<@Nullable Object, @Nullable Object> map() throws IOException {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = integer(); left > 0; left--) {
            map.put(value(), value());
        }
        return map;
    }

    private RowImage row() throws IOException {
        RowSchema schema = schema();
        RowImage.Builder row = RowImage.builder(schema);
        for (int column = 0; column < schema.size(); column++) {
            if (in.readBoolean()) {
                row.restore(column, value());
            }
        }
        return row.build();
    }

    private List<String> texts() throws IOException {
        return ((List<?>) required()).stream().map(String.class::cast).toList();
    }

    private String text() throws IOException {
        return new String(bytes(), UTF_8);
    }

    private byte[] bytes() throws IOException {
        int length = integer();
        byte[] bytes = new byte[Math.min(length, FIRST_CHUNK)];
        in.readFully(bytes);
        while (bytes.length < length) {
            int filled = bytes.length;
            bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * filled));
            in.readFully(bytes, filled, bytes.length - filled);
        }
        return bytes;
    }

    private int integer() throws IOException {
        return Math.toIntExact(number());
    }

    private long number() throws IOException {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = in.readUnsignedByte();
            zigzag |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw new IllegalStateException("A number has no end");
    }
}
