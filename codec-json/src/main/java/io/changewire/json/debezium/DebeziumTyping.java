package io.changewire.json.debezium;

import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.connect.Fillers;
import io.changewire.json.io.JsonTree;
import io.changewire.json.table.ColumnTypes;
import io.changewire.json.table.JsonTable;
import io.changewire.json.table.TypedReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Types the columns of one shape: by its schema, or else by {@code column-types}, or else not at all. */
final class DebeziumTyping implements JsonTable.Typing {
    private final byte @Nullable [] schema;
    private final Options options;
    private final CacheBudget budget;
    private @Nullable Map<String, Field> fields;
    private @Nullable Fillers fillers;

    DebeziumTyping(byte @Nullable [] schema, Options options, CacheBudget budget) {
        this.schema = schema;
        this.options = options;
        this.budget = budget;
    }

    /** The typing of a flattened row, from the nodes of its schema's own fields. */
    static DebeziumTyping ofFields(List<?> nodes, Options options, CacheBudget budget) {
        Map<String, Field> fields = new HashMap<>();
        nodes.stream().map(Field::parse).forEach(field -> fields.put(field.name(), field));
        DebeziumTyping typing = new DebeziumTyping(null, options, budget);
        typing.fields = fields;
        return typing;
    }

    @Override
    public JsonTable.Typed of(TableId table, String name) {
        try {
            Field field = fields().get(name);
            if (field != null) {
                TypedReader typed = FieldReader.of(field, options);
                return new JsonTable.Typed(
                        field.columnName(), new TypedReader(field.typeOfColumn(typed.type(), options), typed.reader()));
            }
            return new JsonTable.Typed(
                    name,
                    ColumnTypes.of(options)
                            .declared(table, name)
                            .map(type -> GivenTypes.reader(table, name, type, options))
                            .orElse(TypedReader.UNKNOWN));
        } catch (DecodeException e) {
            throw e.in(table, name);
        }
    }

    @Override
    public boolean isNullByDefault(String name) {
        Field field = fields().get(name);
        return field != null && field.optional() && field.defaultValue() == null;
    }

    /** The fillers of rows with these fields. */
    Fillers fillers(List<String> names) {
        if (fillers == null) {
            fillers = fields().keySet().containsAll(names)
                    ? new Fillers(names.stream()
                            .map(fields()::get)
                            .map(this::fillerRule)
                            .toList())
                    : Fillers.UNKNOWN;
        }
        return fillers;
    }

    private Fillers.Rule fillerRule(Field field) {
        try {
            return new Fillers.Rule(
                    field.optional(), NestedReader.valueOf(FieldReader.of(field, options), field.defaultValue()));
        } catch (DecodeException e) {
            return Fillers.Rule.ANY_VALUE;
        }
    }

    /** The fields of both images. Parsed only when a row needs them, since DDL messages have large schemas. */
    private Map<String, Field> fields() {
        Map<String, Field> found = fields;
        if (found == null) {
            found = new HashMap<>();
            if (schema != null) {
                budget.charge(12L * schema.length);
                List<?> members = Field.fieldsOf(JsonTree.parse(schema, 0, schema.length));
                // Flink CDC's sink describes only the two images, and gives them no name.
                boolean isFlinkCdcs = members.size() == 2
                        && members.stream().noneMatch(it -> JsonTree.members(it).containsKey("name"));
                for (Object member : members) {
                    String image = JsonTree.text(JsonTree.members(member).get("field"));
                    if (image.equals("before") || image.equals("after")) {
                        for (Field field : Field.parse(member).children()) {
                            found.put(field.name(), isFlinkCdcs ? field.ofFlinkCdc() : field);
                        }
                    }
                }
            }
            fields = found;
        }
        return found;
    }
}
