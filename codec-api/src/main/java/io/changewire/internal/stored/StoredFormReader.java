package io.changewire.internal.stored;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.Heartbeat;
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
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.RepeatedTime;
import io.changewire.internal.value.SpelledValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StoredFormWriter} wrote. Events keep the array. Damage shows as any runtime exception. */
final class StoredFormReader {
    private final StoredInput in;
    private final List<RowSchema> nested = new ArrayList<>();

    StoredFormReader(byte[] form) {
        this(form, 0);
    }

    StoredFormReader(byte[] form, int from) {
        in = new StoredInput(form, from);
    }

    ChangeEvent event(byte[] schema) {
        return eventUnder(() -> StoredSchemas.read(schema));
    }

    /** An event. Only a row change asks for its schema. */
    ChangeEvent eventUnder(Supplier<RowSchema> schema) {
        int code = in.code();
        Source source = source();
        return switch (code) {
            case 'i' -> rowChange(Operation.INSERT, schema.get(), source);
            case 'u' -> rowChange(Operation.UPDATE, schema.get(), source);
            case 'd' -> rowChange(Operation.DELETE, schema.get(), source);
            case StoredValue.OTHER_EVENT -> withoutRows(source);
            default -> throw new IllegalStateException("Unknown event " + code);
        };
    }

    RowKey key() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        map().forEach((name, value) -> values.put((String) requireNonNull(name), value));
        return RowKey.of(values);
    }

    private RowChange rowChange(Operation operation, RowSchema schema, Source source) {
        int rowIndex = in.integer();
        boolean snapshot = in.flag();
        long[] cells = new long[schema.size()];
        RowImage old = in.flag() ? row(schema, cells, null) : null;
        RowChange.Builder change = old == null
                ? RowChange.builder(operation, row(schema, cells, null))
                : RowChange.builder(operation, old, row(schema, cells.clone(), old));
        return change.source(source).rowIndex(rowIndex).snapshot(snapshot).build();
    }

    private ChangeEvent withoutRows(Source source) {
        return switch (ChangeEvent.Kind.valueOf(in.text())) {
            case SCHEMA_CHANGE -> new SchemaChange(SchemaChange.Type.valueOf(in.text()), in.table(), in.text(), source);
            case TRUNCATE -> new Truncate(in.table(), in.text(), source);
            case STATEMENT -> new Statement(in.table(), in.text(), in.flag(), source);
            case TRANSACTION -> new TransactionMark(TransactionMark.Type.valueOf(in.text()), in.text(), source);
            case HEARTBEAT -> new Heartbeat(source);
            case ROW -> throw new IllegalStateException("A row change has no operation");
        };
    }

    private Source source() {
        Source.Builder source = Source.builder();
        if (in.flag()) {
            source.timeMillis(in.number());
        }
        if (in.flag()) {
            source.captureTimeMillis(in.number());
        }
        if (in.flag()) {
            source.position(in.text(), in.number());
        }
        if (in.flag()) {
            source.serverId(in.number());
        }
        source.gtid(in.text());
        byte[] form = in.array;
        int start = in.position();
        for (int left = in.integer(); left > 0; left--) {
            in.span();
            in.span();
        }
        return source.lazyExtras(() -> extras(new StoredInput(form, start))).build();
    }

    private static Map<String, String> extras(StoredInput in) {
        Map<String, String> extras = new LinkedHashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            extras.put(in.text(), in.text());
        }
        return extras;
    }

    /** Reads a row into {@code cells}, which start as those of {@code before} if there is one. */
    private RowImage row(RowSchema schema, long[] cells, @Nullable RowImage before) {
        Object[] objects = null;
        for (int column = 0; column < cells.length; column++) {
            int code = in.code();
            if (code == StoredValue.PLAIN) {
                cells[column] = ((StoredCells) CellSchema.of(schema).reader(column)).restore(in);
            } else if (code == StoredValue.NULL.code) {
                cells[column] = Cells.NULL;
            } else if (code == StoredValue.ABSENT) {
                cells[column] = Cells.ABSENT;
            } else if (code != StoredValue.UNCHANGED || cells[column] == Cells.OBJECT) {
                cells[column] = Cells.OBJECT;
                objects = objects == null ? new Object[cells.length] : objects;
                objects[column] = code == StoredValue.UNCHANGED
                        ? requireNonNull(CellRow.of(requireNonNull(before)).detached(column))
                        : cell(code, schema.column(column).type());
            }
        }
        return new CellRow(schema, in.array, cells, objects);
    }

    private Object cell(int code, ColumnType type) {
        if (code != StoredValue.SPELLED) {
            return suiting(requireNonNull(value(code)), type);
        }
        String text = in.text();
        return new SpelledValue(suiting(requireNonNull(value(in.code())), type), text);
    }

    /** A value of the right class is not fitted again: Avro's decimals can exceed their declared precision. */
    private static Object suiting(Object value, ColumnType type) {
        return value.getClass() == type.kind().javaClass() ? value : Conversions.toKind(value, type);
    }

    private @Nullable Object value(int code) {
        in.descend();
        Object value = switch (StoredValue.withCode(code)) {
            case NULL -> null;
            case BOOLEAN -> in.flag();
            case INT -> in.integer();
            case LONG -> in.number();
            case FLOAT -> Float.intBitsToFloat(in.integer());
            case DOUBLE -> Double.longBitsToDouble(in.number());
            case DECIMAL ->
                StoredValue.bounded(
                        in.flag()
                                ? BigDecimal.valueOf(in.number(), in.integer())
                                : new BigDecimal(new BigInteger(in.bytes()), in.integer()));
            case TEXT -> in.text();
            case BYTES -> in.bytes();
            case DATE -> LocalDate.ofEpochDay(in.number());
            case DATETIME -> dateTime();
            case REPEATED_TIME -> new RepeatedTime(dateTime());
            case INSTANT -> Instant.ofEpochSecond(in.number(), in.number());
            case DURATION -> Duration.ofSeconds(in.number(), in.number());
            case INVALID_DATE -> new InvalidDate(in.text());
            case LIST -> list();
            case MAP -> map();
            case ROW -> nestedRow();
        };
        in.ascend();
        return value;
    }

    private LocalDateTime dateTime() {
        return LocalDateTime.ofEpochSecond(in.number(), in.integer(), ZoneOffset.UTC);
    }

    private List<@Nullable Object> list() {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            list.add(value(in.code()));
        }
        return list;
    }

    private Map<@Nullable Object, @Nullable Object> map() {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            map.put(value(in.code()), value(in.code()));
        }
        return map;
    }

    private RowImage nestedRow() {
        int reference = in.integer();
        if (reference < 0) {
            reference = nested.size();
            nested.add(StoredSchemas.read(in.bytes()));
        }
        RowSchema schema = nested.get(reference);
        return row(schema, new long[schema.size()], null);
    }
}
