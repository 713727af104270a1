package io.changewire.avro.write;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.EncodeException;
import io.changewire.RowSchema;
import io.changewire.avro.datum.Annotations;
import io.changewire.internal.connect.ConnectType;
import io.changewire.internal.flat.FlatFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;

/**
 * The Avro schema that holds every value of a row's schema. It uses the specification's logical types where one fits,
 * and Debezium's names, which other readers ignore, where none does.
 */
public final class DerivedSchema {
    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final int MICROS_DIGITS = 6;

    private final Map<RowSchema, Schema> records = new HashMap<>();
    private final Set<String> recordNames =
            Stream.of(Schema.Type.values()).map(Schema.Type::getName).collect(Collectors.toCollection(HashSet::new));

    private final boolean isFromJson;

    private DerivedSchema(RowSchema rows) {
        isFromJson = rows.format().endsWith("-json");
    }

    public static Schema of(RowSchema rows) {
        try {
            return new DerivedSchema(rows).record(rows);
        } catch (Unfit e) {
            throw new EncodeException(RowEncoder.FORMAT, rows.table(), e.path(), e.reason());
        }
    }

    private Schema record(RowSchema rows) {
        Schema record = records.get(rows);
        if (record != null) {
            return record;
        }
        String namespace = Stream.of(
                        (rows.table().database() + "." + rows.table().schema()).split("\\.", -1))
                .filter(part -> !part.isEmpty())
                .map(DerivedSchema::legal)
                .collect(Collectors.joining("."));
        String name = unique(legal(rows.table().name()), recordNames);
        Set<String> taken = rows.columns().stream().map(Column::name).collect(Collectors.toCollection(HashSet::new));
        List<Schema.Field> fields = new ArrayList<>();
        for (Column column : rows.columns()) {
            try {
                fields.add(field(column, taken));
            } catch (Unfit e) {
                throw e.in(column.name());
            }
        }
        record = Schema.createRecord(name, null, namespace.isEmpty() ? null : namespace, false, fields);
        if (FlatFields.looksFlattened(fields.stream().map(Schema.Field::name).toList())) {
            record.addProp(Annotations.ONLY_COLUMNS, true);
        }
        records.put(rows, record);
        return record;
    }

    /** A name that Avro forbids is adjusted, and kept where Debezium keeps it. */
    private Schema.Field field(Column column, Set<String> taken) {
        Schema type = typeOf(column.type());
        String name = legal(column.name());
        boolean adjusted = !name.equals(column.name());
        if (adjusted && type.getType() != Schema.Type.RECORD && !type.isUnion()) {
            type.addProp(Annotations.CONNECT_PARAMETERS, Map.of(ConnectType.SOURCE_NAME, column.name()));
        }
        Schema.Field field = new Schema.Field(
                adjusted ? unique(name, taken) : name, optional(type), null, JsonProperties.NULL_VALUE);
        if (adjusted) {
            field.addAlias(column.name());
        }
        return field;
    }

    private Schema typeOf(ColumnType type) {
        boolean nanos = type.scale().orElse(0) > MICROS_DIGITS;
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INT -> Schema.create(Schema.Type.INT);
            case LONG -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BIG_INTEGER -> decimal(UNSIGNED_LONG_DIGITS, 0);
            case DECIMAL ->
                type.precision().isPresent() && type.scale().isPresent()
                        ? decimal(type.precision().getAsInt(), type.scale().getAsInt())
                        : logical(Schema.Type.BYTES, "big-decimal");
            case YEAR -> debezium(Schema.Type.INT, "time.Year");
            case DATE -> logical(Schema.Type.INT, "date");
            case DATETIME -> logical(Schema.Type.LONG, nanos ? "local-timestamp-nanos" : "local-timestamp-micros");
            case TIMESTAMP -> logical(Schema.Type.LONG, nanos ? "timestamp-nanos" : "timestamp-micros");
            // Avro's time-micros is a time of day; MySQL's TIME can be negative, or longer than a day.
            case TIME -> debezium(Schema.Type.LONG, nanos ? "time.NanoTime" : "time.MicroTime");
            case BINARY, GEOMETRY -> Schema.create(Schema.Type.BYTES);
            case JSON -> debezium(Schema.Type.STRING, "data.Json");
            case ENUM, TEXT, UNTYPED -> Schema.create(Schema.Type.STRING);
            case SET -> Schema.createArray(Schema.create(Schema.Type.STRING));
            case ARRAY -> Schema.createArray(elementOf(type));
            case MAP -> Schema.createMap(elementOf(type));
            case ROW ->
                record(type.fields()
                        .orElseThrow(() -> new Unfit("its type does not tell its fields; give the option schema")));
            case ANY -> anyPrimitive();
        };
    }

    private Schema elementOf(ColumnType collection) {
        return optional(collection.element().map(this::typeOf).orElseGet(this::anyPrimitive));
    }

    /** A union can have one branch of bytes. Untyped JSON has no binary values, and needs it for its decimals. */
    private Schema anyPrimitive() {
        Stream<Schema> plain = Stream.of(
                        Schema.Type.NULL,
                        Schema.Type.BOOLEAN,
                        Schema.Type.INT,
                        Schema.Type.LONG,
                        Schema.Type.FLOAT,
                        Schema.Type.DOUBLE,
                        Schema.Type.STRING)
                .map(Schema::create);
        Schema bytes = isFromJson ? logical(Schema.Type.BYTES, "big-decimal") : Schema.create(Schema.Type.BYTES);
        return Schema.createUnion(Stream.concat(plain, Stream.of(bytes)).toList());
    }

    /** No format tells which columns are NOT NULL. */
    private static Schema optional(Schema type) {
        return type.isUnion() ? type : Schema.createUnion(Schema.create(Schema.Type.NULL), type);
    }

    private static Schema decimal(int precision, int scale) {
        Schema schema = logical(Schema.Type.BYTES, "decimal");
        schema.addProp("precision", Math.max(precision, Math.max(scale, 1)));
        schema.addProp("scale", scale);
        return schema;
    }

    private static Schema logical(Schema.Type type, String name) {
        Schema schema = Schema.create(type);
        schema.addProp("logicalType", name);
        return schema;
    }

    private static Schema debezium(Schema.Type type, String name) {
        Schema schema = Schema.create(type);
        schema.addProp(Annotations.CONNECT_NAME, "io.debezium." + name);
        return schema;
    }

    private static String legal(String name) {
        String letters = name.replaceAll("\\W", "_");
        return letters.isEmpty() || Character.isDigit(letters.charAt(0)) ? "_" + letters : letters;
    }

    private static String unique(String name, Set<String> taken) {
        String candidate = name;
        for (int number = taken.size(); !taken.add(candidate); number++) {
            candidate = name + "_" + number;
        }
        return candidate;
    }
}
