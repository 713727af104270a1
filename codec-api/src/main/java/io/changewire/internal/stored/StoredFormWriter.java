package io.changewire.internal.stored;

import io.changewire.BinlogPosition;
import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.InvalidDate;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.UnavailableException;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.RowDiff;
import io.changewire.internal.value.RepeatedTime;
import io.changewire.internal.value.SpelledValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the form of {@link EventSerializer}. Enums are stored by name or letter, so their order is free.
 *
 * <p>A new version only adds codes, in places where no earlier one could hold them: a value's tag, a flag past 1, or a
 * reference below -1. So one reader opens every version without knowing which it has.
 */
final class StoredFormWriter {
    private static final int USUAL_EVENT_BYTES = 256;
    private static final int USUAL_VALUE_BYTES = 16;

    private final StoredOutput out;
    // The schemas of nested records, each of which is written once and then referred to.
    private @Nullable IdentityHashMap<RowSchema, Integer> nested;

    StoredFormWriter(int capacity) {
        out = new StoredOutput(capacity);
    }

    static StoredOutput of(RowChange change, StoredSchemas.Written schema) {
        return new StoredFormWriter(
                        USUAL_EVENT_BYTES + USUAL_VALUE_BYTES * change.row().size())
                .rowChange(change, schema);
    }

    /** As {@link #of(RowChange, StoredSchemas.Written)}, over what this writer wrote last. */
    StoredOutput again(RowChange change, StoredSchemas.Written schema) {
        out.resize(0);
        nested = null;
        return rowChange(change, schema);
    }

    static StoredOutput withoutRows(ChangeEvent event) {
        return new StoredFormWriter(USUAL_EVENT_BYTES).other(event);
    }

    /** Columns go in name order, since engines compare and hash the stored bytes of keys. */
    static StoredOutput of(RowKey key) {
        StoredFormWriter writer = new StoredFormWriter(4 * USUAL_VALUE_BYTES);
        writer.map(new TreeMap<>(key.toMap()));
        return writer.out;
    }

    private StoredOutput rowChange(RowChange change, StoredSchemas.Written schema) {
        out.code(
                switch (change.operation()) {
                    case INSERT -> 'i';
                    case UPDATE -> 'u';
                    case DELETE -> 'd';
                });
        source(change.source());
        out.number(change.rowIndex());
        out.flag(change.isSnapshot());
        RowImage old = change.operation() == Operation.UPDATE ? change.before() : null;
        out.flag(old != null);
        if (old != null) {
            row(old, schema, null);
        }
        row(change.row(), schema, old);
        return out;
    }

    private StoredOutput other(ChangeEvent event) {
        out.code(StoredValue.OTHER_EVENT);
        source(event.source());
        out.text(event.kind().name());
        if (event instanceof SchemaChange change) {
            out.text(change.type().name());
            out.table(change.table());
            out.text(change.sql());
        } else if (event instanceof Truncate truncate) {
            out.table(truncate.table());
            out.text(truncate.sql());
        } else if (event instanceof Statement statement) {
            out.table(statement.table());
            out.text(statement.sql());
            out.flag(statement.rowsMissing());
        } else if (event instanceof TransactionMark mark) {
            out.text(mark.type().name());
            out.text(mark.id());
        }
        return out;
    }

    private void source(Source source) {
        millis(source::time);
        millis(source::captureTime);
        BinlogPosition position = source.position().orElse(null);
        out.flag(position != null);
        if (position != null) {
            out.text(position.file());
            out.number(position.offset());
        }
        out.flag(source.serverId().isPresent());
        source.serverId().ifPresent(out::number);
        out.text(source.gtid().orElse(""));
        Map<String, String> extras = source.extras();
        out.number(extras.size());
        extras.forEach((name, value) -> {
            out.text(name);
            out.text(value);
        });
    }

    private void millis(Supplier<Optional<Instant>> time) {
        Optional<Long> millis;
        try {
            millis = time.get().map(Instant::toEpochMilli);
        } catch (UnavailableException e) {
            millis = Optional.of(Source.Builder.IN_REPEATED_HOUR);
        }
        out.flag(millis.isPresent());
        millis.ifPresent(out::number);
    }

    private void row(RowImage image, StoredSchemas.Written schema, @Nullable RowImage before) {
        CellRow row = CellRow.of(image);
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                out.code(StoredValue.ABSENT);
            } else if (before != null && RowDiff.repeats(before, row, column)) {
                out.code(StoredValue.UNCHANGED);
            } else if (row.isNull(column)) {
                out.code(StoredValue.NULL.code);
            } else if (!schema.cells[column].write(row, column, out)) {
                cell(schema.cells[column].keepsSpelling ? row.detached(column) : row.held(column));
            }
        }
    }

    private void cell(@Nullable Object held) {
        if (held instanceof SpelledValue spelled) {
            out.code(StoredValue.SPELLED);
            out.text(spelled.text());
            value(spelled.value());
        } else {
            value(held);
        }
    }

    private void value(@Nullable Object value) {
        StoredValue tag = StoredValue.of(value);
        out.code(tag.code);
        if (value == null) {
            return;
        }
        switch (tag) {
            case NULL -> {}
            case BOOLEAN -> out.flag((Boolean) value);
            case INT, LONG -> out.number(((Number) value).longValue());
            case FLOAT -> out.number(Float.floatToIntBits((Float) value));
            case DOUBLE -> out.number(Double.doubleToLongBits((Double) value));
            case DECIMAL -> decimal(StoredValue.bounded((BigDecimal) value));
            case TEXT -> out.text((String) value);
            case BYTES -> out.bytes((byte[]) value);
            case DATE -> out.number(((LocalDate) value).toEpochDay());
            case DATETIME -> instant(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case INSTANT -> instant((Instant) value);
            case DURATION -> duration((Duration) value);
            case INVALID_DATE -> out.text(((InvalidDate) value).text());
            case REPEATED_TIME -> instant(((RepeatedTime) value).wallClock().toInstant(ZoneOffset.UTC));
            case LIST -> list((List<?>) value);
            case MAP -> map((Map<?, ?>) value);
            case ROW -> nestedRow((RowImage) value);
        }
    }

    private void decimal(BigDecimal value) {
        boolean fitsLong = value.precision() <= StoredValue.DIGITS_OF_LONG;
        out.flag(fitsLong);
        if (fitsLong) {
            out.number(value.scaleByPowerOfTen(value.scale()).longValue());
        } else {
            out.bytes(value.unscaledValue().toByteArray());
        }
        out.number(value.scale());
    }

    private void instant(Instant instant) {
        out.number(instant.getEpochSecond());
        out.number(instant.getNano());
    }

    private void duration(Duration duration) {
        out.number(duration.toSeconds());
        out.number(duration.toNanosPart());
    }

    private void list(List<?> list) {
        out.number(list.size());
        list.forEach(this::value);
    }

    private void map(Map<?, ?> map) {
        out.number(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            value(entry.getKey());
            value(entry.getValue());
        }
    }

    private void nestedRow(RowImage row) {
        if (nested == null) {
            nested = new IdentityHashMap<>();
        }
        StoredSchemas.Written schema = StoredSchemas.of(row.schema());
        Integer reference = nested.putIfAbsent(row.schema(), nested.size());
        out.number(reference == null ? -1 : reference);
        if (reference == null) {
            out.bytes(schema.form);
        }
        row(row, schema, null);
    }
}
