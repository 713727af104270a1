package io.changewire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes version 1 of the form of {@link EventSerializer}. Enums are stored by name, so their order is free. */
final class StoredFormWriter {
    private final DataOutput out;
    // A schema or type is written once and then referred to, which keeps shared nested types from multiplying.
    private final IdentityHashMap<Object, Integer> written = new IdentityHashMap<>();

    StoredFormWriter(DataOutput out) {
        this.out = out;
    }

    void event(ChangeEvent event) throws IOException {
        text(event.kind().name());
        source(event.source());
        if (event instanceof RowChange change) {
            text(change.operation().name());
            number(change.rowIndex());
            out.writeBoolean(change.isSnapshot());
            value(change.before());
            value(change.after());
        } else if (event instanceof SchemaChange change) {
            text(change.type().name());
            table(change.table());
            text(change.sql());
        } else if (event instanceof Truncate truncate) {
            table(truncate.table());
            text(truncate.sql());
        } else if (event instanceof Statement statement) {
            table(statement.table());
            text(statement.sql());
            out.writeBoolean(statement.rowsMissing());
        } else if (event instanceof TransactionMark mark) {
            text(mark.type().name());
            text(mark.id());
        }
    }

    /** Columns go in name order, since engines compare and hash the stored bytes of keys. */
    void key(RowKey key) throws IOException {
        value(new TreeMap<>(key.toMap()));
    }

    private void source(Source source) throws IOException {
        value(source.time().orElse(null));
        value(source.captureTime().orElse(null));
        value(source.position().map(BinlogPosition::file).orElse(null));
        number(source.position().map(BinlogPosition::offset).orElse(0L));
        value(source.serverId().isPresent() ? source.serverId().getAsLong() : null);
        value(source.gtid().orElse(null));
        value(source.extras());
    }

    private void table(TableId table) throws IOException {
        text(table.database());
        text(table.schema());
        text(table.name());
    }

    private void schema(RowSchema schema) throws IOException {
        if (writeReference(schema)) {
            return;
        }
        table(schema.table());
        value(schema.keyColumns());
        number(schema.size());
        for (Column column : schema.columns()) {
            text(column.name());
            type(column.type());
            number(column.position());
        }
        written.put(schema, written.size());
    }

    private void type(ColumnType type) throws IOException {
        if (writeReference(type)) {
            return;
        }
        text(type.kind().name());
        text(type.declared());
        number(type.precision().orElse(-1));
        number(type.scale().orElse(-1));
        value(type.labels());
        value(type.hasZone() ? type.zone().getId() : null);
        out.writeBoolean(type.element().isPresent());
        if (type.element().isPresent()) {
            type(type.element().get());
        }
        out.writeBoolean(type.fields().isPresent());
        if (type.fields().isPresent()) {
            schema(type.fields().get());
        }
        written.put(type, written.size());
    }

    private boolean writeReference(Object shared) throws IOException {
        int reference = written.getOrDefault(shared, -1);
        number(reference);
        return reference >= 0;
    }

    private void value(@Nullable Object value) throws IOException {
        StoredValue tag = StoredValue.of(value);
        out.writeByte(tag.code);
        if (value == null) {
            return;
        }
        switch (tag) {
            case NULL -> {}
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT, LONG -> number(((Number) value).longValue());
            case FLOAT -> out.writeFloat((Float) value);
            case DOUBLE -> out.writeDouble((Double) value);
            case DECIMAL -> {
                bytes(((BigDecimal) value).unscaledValue().toByteArray());
                number(((BigDecimal) value).scale());
            }
            case TEXT -> text((String) value);
            case BYTES -> bytes((byte[]) value);
            case DATE -> number(((LocalDate) value).toEpochDay());
            case DATETIME -> instant(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case INSTANT -> instant((Instant) value);
            case DURATION -> instant(Instant.EPOCH.plus((Duration) value));
            case INVALID_DATE -> text(((InvalidDate) value).text());
            case LIST -> list((List<?>) value);
            case MAP -> map((Map<?, ?>) value);
            case ROW -> row((RowImage) value);
        }
    }

    private void list(List<?> list) throws IOException {
        number(list.size());
        for (Object element : list) {
            value(element);
        }
    }

    private void map(Map<?, ?> map) throws IOException {
        number(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            value(entry.getKey());
            value(entry.getValue());
        }
    }

    private void row(RowImage row) throws IOException {
        schema(row.schema());
        for (int column = 0; column < row.size(); column++) {
            out.writeBoolean(row.isPresent(column));
            if (row.isPresent(column)) {
                value(row.get(column));
            }
        }
    }

    private void instant(Instant instant) throws IOException {
        number(instant.getEpochSecond());
        number(instant.getNano());
    }

    private void text(String text) throws IOException {
        bytes(text.getBytes(UTF_8));
    }

    private void bytes(byte[] bytes) throws IOException {
        number(bytes.length);
        out.write(bytes);
    }

    /** Zigzag, then seven bits a byte, low bits first. */
    private void number(long value) throws IOException {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.writeByte((int) rest | 0x80);
        }
        out.writeByte((int) rest);
    }
}
