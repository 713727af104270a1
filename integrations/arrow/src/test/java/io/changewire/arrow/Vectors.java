package io.changewire.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;

/** Brings vectors, read by Arrow's own getters, and rows, read by ours, to plain values that can be compared. */
final class Vectors {
    private Vectors() {}

    /** A batch's rows, after Arrow has checked its buffers. */
    static List<Map<String, Object>> rows(TableBatch batch) {
        // Arrow's full validation refuses every map, and a decimal that has all of its digits.
        batch.vectors().getFieldVectors().forEach(vector -> vector.accept(new ValidateVectorBufferVisitor(), null));
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int row = 0; row < batch.vectors().getRowCount(); row++) {
            rows.add(struct(batch.vectors().getFieldVectors(), row));
        }
        return rows;
    }

    private static Map<String, Object> struct(List<FieldVector> vectors, int index) {
        Map<String, Object> values = new LinkedHashMap<>();
        vectors.forEach(vector -> values.put(vector.getName(), value(vector, index)));
        return values;
    }

    static Object value(FieldVector vector, int index) {
        if (vector.isNull(index)) {
            return null;
        }
        if (vector instanceof ListVector list) {
            List<Object> items = new ArrayList<>();
            for (int item = list.getElementStartIndex(index); item < list.getElementEndIndex(index); item++) {
                items.add(value(list.getDataVector(), item));
            }
            if (!(list instanceof MapVector)) {
                return items;
            }
            Map<Object, Object> map = new LinkedHashMap<>();
            items.forEach(entry -> map.put(((Map<?, ?>) entry).get("key"), ((Map<?, ?>) entry).get("value")));
            return map;
        }
        if (vector instanceof StructVector struct) {
            return struct(struct.getChildrenFromFields(), index);
        }
        if (vector instanceof TimeStampVector times) {
            ArrowType.Timestamp type = (ArrowType.Timestamp) vector.getField().getType();
            Instant instant = Instant.EPOCH.plus(
                    times.get(index), type.getUnit() == TimeUnit.NANOSECOND ? ChronoUnit.NANOS : ChronoUnit.MICROS);
            return type.getTimezone() == null ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
        }
        if (vector instanceof DateDayVector days) {
            return LocalDate.ofEpochDay(days.get(index));
        }
        if (vector instanceof VarBinaryVector bytes) {
            return ByteBuffer.wrap(bytes.get(index));
        }
        return vector instanceof VarCharVector ? vector.getObject(index).toString() : vector.getObject(index);
    }

    /** What the getters give for a row's columns, with null for an absent one. */
    static Map<String, Object> expected(RowImage row, List<Field> fields) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Field field : fields) {
            String name = field.getName();
            if (!row.isPresent(name)) {
                values.put(name, null);
            } else if (isText(field)) {
                values.put(name, row.getString(name));
            } else {
                values.put(name, plain(row.get(name), row.schema().column(name).type(), field));
            }
        }
        return values;
    }

    private static boolean isText(Field field) {
        return field.getType().equals(ArrowType.Utf8.INSTANCE);
    }

    private static Object plain(Object value, ColumnType type, Field field) {
        if (value == null || isText(field)) {
            return value == null ? null : type.print(value);
        }
        ColumnType element = type.element().orElse(ColumnType.of(ColumnType.Kind.ANY));
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(item -> plain(item, element, field.getChildren().get(0)))
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            Field values = field.getChildren().get(0).getChildren().get(1);
            map.forEach((key, item) -> entries.put(key.toString(), plain(item, element, values)));
            return entries;
        }
        if (value instanceof BigDecimal number) {
            ArrowType.Decimal decimal = (ArrowType.Decimal) field.getType();
            assertThat(number.setScale(decimal.getScale()).precision()).isLessThanOrEqualTo(decimal.getPrecision());
            return number.setScale(decimal.getScale());
        }
        if (value instanceof RowImage nested) {
            return expected(nested, field.getChildren());
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
