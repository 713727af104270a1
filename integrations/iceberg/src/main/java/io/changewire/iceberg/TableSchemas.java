package io.changewire.iceberg;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.RowSchema;
import io.changewire.flink.row.StoredColumns;
import io.changewire.tables.FoldException;
import io.changewire.tables.TargetRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The Iceberg schema for a source table's structure, and the changes that bring an existing table to it. */
final class TableSchemas {
    private final StoredColumns columns;

    TableSchemas(StoredColumns columns) {
        this.columns = columns;
    }

    /** Only the key is required, since a delete may tell nothing else. */
    Schema of(RowSchema structure) {
        AtomicInteger ids = new AtomicInteger();
        List<NestedField> fields = new ArrayList<>();
        Set<Integer> key = new HashSet<>();
        for (Column column : structure.columns()) {
            int id = ids.incrementAndGet();
            Type type = TypeUtil.assignFreshIds(typeOf(structure, column), ids::incrementAndGet);
            if (structure.keyColumns().contains(column.name())) {
                checkCanBeKey(structure, column, type);
                key.add(id);
                fields.add(NestedField.required(id, column.name(), type));
            } else {
                fields.add(NestedField.optional(id, column.name(), type));
            }
        }
        return new Schema(fields, key);
    }

    private static void checkCanBeKey(RowSchema structure, Column column, Type type) {
        if (type.isNestedType() || type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
            throw new FoldException(
                    structure.table(),
                    "Iceberg has no keys of type " + type,
                    "name the column " + column.name() + " in text-columns");
        }
    }

    private Type typeOf(RowSchema structure, Column column) {
        ColumnType type = column.type();
        // Only version 3 of the table format has nanoseconds, and few engines read them.
        ColumnType time = type.element().orElse(type);
        return time.kind().hasDate() && time.scale().orElse(0) > 6
                ? Types.StringType.get()
                : FlinkSchemaUtil.convert(columns.typeOf(structure.table(), column.name(), type));
    }

    /** Adds and widens columns. After a restore the table can be ahead of the structure, and then it stays as it is. */
    void evolve(Table table, RowSchema structure) {
        Schema schema = table.schema();
        Set<String> key = keyIn(schema, structure);
        if (key.size() < structure.keyColumns().size()
                || !(schema.identifierFieldNames().isEmpty()
                        || schema.identifierFieldNames().equals(key))) {
            throw TargetRules.unchangeableKey(structure.table(), schema.identifierFieldNames(), structure.keyColumns());
        }
        UpdateSchema update = table.updateSchema();
        for (Column column : structure.columns()) {
            Type wanted = typeOf(structure, column);
            NestedField field = fieldOf(schema, structure, column.name());
            if (field == null) {
                update.addColumn(null, column.name(), wanted);
            } else if (!takes(field.type(), wanted, column.type())) {
                if (!isPromotion(field.type(), wanted)) {
                    throw TargetRules.unchangeableType(structure.table(), column.name(), field.type(), wanted);
                }
                update.updateColumn(field.name(), wanted.asPrimitiveType());
            }
        }
        schema.columns().stream()
                .filter(field -> field.isRequired() && !key.contains(field.name()))
                .forEach(field -> update.makeColumnOptional(field.name()));
        if (!update.apply().sameSchema(schema)) {
            update.commit();
        }
        checkNoOldTwin(table, structure);
    }

    /** The names that the table has for the key's columns. */
    static Set<String> keyIn(Schema schema, RowSchema structure) {
        return structure.keyColumns().stream()
                .map(name -> fieldOf(schema, structure, name))
                .filter(field -> field != null)
                .map(NestedField::name)
                .collect(Collectors.toSet());
    }

    /** The field of a column. DDL can spell a name in another case than the rows do. */
    static @Nullable NestedField fieldOf(Schema schema, RowSchema structure, String column) {
        NestedField exact = schema.asStruct().field(column);
        return exact != null
                ? exact
                : schema.columns().stream()
                        .filter(field -> field.name().equalsIgnoreCase(column) && structure.indexOf(field.name()) < 0)
                        .findFirst()
                        .orElse(null);
    }

    private static boolean takes(Type stored, Type wanted, ColumnType type) {
        boolean isUntyped = type.kind() == ColumnType.Kind.ANY || type.kind() == ColumnType.Kind.UNTYPED;
        return switch (stored.typeId()) {
            case STRING -> true;
            case LIST ->
                wanted.isListType()
                        && takes(
                                stored.asListType().elementType(),
                                wanted.asListType().elementType(),
                                type);
            case MAP ->
                wanted.isMapType()
                        && takes(stored.asMapType().keyType(), Types.StringType.get(), type)
                        && takes(
                                stored.asMapType().valueType(),
                                wanted.asMapType().valueType(),
                                type);
            // A table that the user made gives untyped values their type, as a declared column does in SQL.
            case BOOLEAN, INTEGER, LONG, DOUBLE, DECIMAL, DATE, TIMESTAMP -> isUntyped || isPromotion(wanted, stored);
            default -> isPromotion(wanted, stored);
        };
    }

    private static boolean isPromotion(Type from, Type to) {
        return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }

    /** The dynamic sink writes under any old schema whose names fit, and so into a column that was dropped since. */
    private static void checkNoOldTwin(Table table, RowSchema structure) {
        List<NestedField> fields = table.schema().columns();
        for (Schema old : table.schemas().values()) {
            if (fields.stream().allMatch(field -> old.asStruct().field(field.name()) != null)) {
                for (NestedField field : fields) {
                    if (old.asStruct().field(field.name()).fieldId() != field.fieldId()) {
                        throw new FoldException(
                                structure.table(),
                                "its Iceberg table once had another column named " + field.name()
                                        + ", to which the dynamic sink would write",
                                "expire the Iceberg table's old snapshots with cleanExpiredMetadata, or drop it and load"
                                        + " it again from a new snapshot");
                    }
                }
            }
        }
    }
}
