package io.changewire.avro.datum;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.avro.datum.Fields.Field;
import io.changewire.avro.datum.Nodes.ArrayNode;
import io.changewire.avro.datum.Nodes.MapNode;
import io.changewire.avro.datum.Nodes.OptionalNode;
import io.changewire.avro.datum.Nodes.StructNode;
import io.changewire.avro.datum.Nodes.UnionNode;
import io.changewire.avro.datum.Nodes.Unresolved;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.connect.Fillers;
import io.changewire.internal.connect.ValueReader;
import io.changewire.internal.table.TableFacts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a writer's schema and a reader's into {@link Node}s; to read data as written, pass one schema as both. Each
 * named type is compiled once, since a small schema that uses its types twice can have billions of leaves.
 */
@SuppressWarnings("ReferenceEquality") // Schema.equals walks whole schemas; only the identity of the two matters.
final class Compiler {
    // Types that refer to one another can be declared deeper than any value may nest.
    private static final int MAX_DEPTH = 4 * Limits.MAX_NESTING;
    private static final int MAX_DESCRIBED_FIELDS = 1 << 16;
    private static final int FIELD_BYTES = 640;
    private static final int SYMBOL_BYTES = 96;
    private static final Extent LEAF = new Extent(1, 0);

    private final Options options;
    private final CacheBudget budget;
    private final boolean fromDebezium;
    private final IdentityHashMap<Schema, Map<Schema, Node>> named = new IdentityHashMap<>();
    private final IdentityHashMap<Schema, ColumnType> types = new IdentityHashMap<>();
    private final IdentityHashMap<ColumnType, Extent> extents = new IdentityHashMap<>();
    private int depth;

    Compiler(Options options, CacheBudget budget, boolean fromDebezium) {
        this.options = options;
        this.budget = budget;
        this.fromDebezium = fromDebezium;
    }

    boolean shapes() {
        return options.get(Options.SHAPES);
    }

    TableFacts facts() {
        return new TableFacts(options);
    }

    /** The fillers of a writer's record, as values of the reader's. */
    Fillers fillers(Schema writer, Schema reader) {
        return fillers(writer, reader.getFields());
    }

    /** The fillers of some of the reader's fields. */
    Fillers fillers(Schema writer, List<Schema.Field> wanted) {
        return new Fillers(wanted.stream()
                .map(field -> fillerRule(Resolution.source(field, writer), field))
                .toList());
    }

    private Fillers.Rule fillerRule(Schema.@Nullable Field written, Schema.Field wanted) {
        if (written == null) {
            return Fillers.Rule.ANY_VALUE;
        }
        try {
            return new Fillers.Rule(
                    written.schema().isNullable(),
                    written.hasDefaultValue() ? defaultOf(written, wanted.schema()) : null);
        } catch (DecodeException e) {
            return Fillers.Rule.ANY_VALUE;
        }
    }

    Node compile(Schema writer, Schema reader) {
        return nested(() -> writer.isUnion() ? union(writer, reader) : matched(writer, reader));
    }

    private Node matched(Schema writer, Schema readerOrUnion) {
        Schema reader = Resolution.match(writer, readerOrUnion);
        if (reader == null) {
            return mismatch(writer);
        }
        return switch (writer.getType()) {
            case NULL -> Nodes.NULL;
            case ARRAY -> new ArrayNode(compile(writer.getElementType(), reader.getElementType()));
            case MAP -> new MapNode(compile(writer.getValueType(), reader.getValueType()));
            case RECORD -> {
                RecordNode record = record(writer, reader);
                yield valueReader(reader)
                        .<Node>map(value -> new StructNode(record, value))
                        .orElse(record);
            }
            case ENUM ->
                compiledFor(writer).computeIfAbsent(reader, unused -> {
                    budget.charge((long) SYMBOL_BYTES * writer.getEnumSymbols().size());
                    return ScalarCompiler.ofEnum(writer, reader);
                });
            default -> {
                ValueReader written = valueReader(writer).orElseThrow();
                ValueReader wanted =
                        writer == reader ? written : valueReader(reader).orElseThrow();
                budget.charge((long) SYMBOL_BYTES * wanted.type().labels().size());
                yield ScalarCompiler.of(writer, written, reader, wanted);
            }
        };
    }

    static Node mismatch(Schema writer) {
        return new Unresolved("it has no type that can read " + writer.getFullName()
                + (Resolution.isNamed(writer) ? ", by name or by alias" : ""));
    }

    private Node union(Schema writer, Schema reader) {
        Node[] branches = writer.getTypes().stream()
                .map(branch -> compile(branch, writer == reader ? branch : reader))
                .toArray(Node[]::new);
        int nullBranch = Arrays.asList(branches).indexOf(Nodes.NULL);
        return branches.length == 2 && nullBranch >= 0
                ? new OptionalNode(nullBranch, branches[1 - nullBranch])
                : new UnionNode(branches);
    }

    /** Two records, matched field by field whatever their names. */
    RecordNode record(Schema writer, Schema reader) {
        if (compiledFor(writer).get(reader) instanceof RecordNode known) {
            return known;
        }
        RecordNode record = new RecordNode(nameOf(reader), options.format());
        compiledFor(writer).put(reader, record);
        Schema.@Nullable Field[] targets = new Schema.Field[writer.getFields().size()];
        List<Column> columns = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        RowCells defaults = null;
        for (Schema.Field field : reader.getFields()) {
            columns.add(new Column(Annotations.columnName(field), typeOf(field), field.pos()));
            if (isNullByDefault(field)) {
                record.nullByDefault.add(Annotations.columnName(field));
            }
            Schema.Field source = Resolution.source(field, writer);
            if (source != null && targets[source.pos()] == null) {
                targets[source.pos()] = field;
            } else if (field.hasDefaultValue()) {
                defaults = defaults == null ? new RowCells(reader.getFields().size()) : defaults;
                defaults.put(field.pos(), defaultOf(field, field.schema()));
            } else {
                Node missing = new Unresolved("the field was not written, and has no default");
                fields.add(new Field(field.name(), missing, Fields.UNWANTED));
            }
        }
        for (Schema.Field field : writer.getFields()) {
            Schema.Field target = targets[field.pos()];
            Node node = compile(field.schema(), (target == null ? field : target).schema());
            fields.add(new Field(field.name(), node, target == null ? Fields.UNWANTED : target.pos()));
            budget.charge(FIELD_BYTES + 4L * field.name().length());
        }
        record.define(columns, fields, defaults, shapes());
        return record;
    }

    /** Avro's default is of a union's first branch, and Connect's converters put null first only where it is the default. */
    private static boolean isNullByDefault(Schema.Field field) {
        return field.schema().isUnion()
                && !field.schema().getTypes().isEmpty()
                && field.schema().getTypes().get(0).getType() == Schema.Type.NULL
                && field.schema().getTypes().stream().noneMatch(type -> type.getObjectProp("connect.default") != null);
    }

    /** A schema that is no record, as one whose only field is {@code value}. */
    RecordNode wrapped(Schema writer, Schema reader) {
        RecordNode record = new RecordNode(nameOf(reader), options.format());
        record.define(
                List.of(new Column("value", typeOf(reader), 0)),
                List.of(new Field("value", compile(writer, reader), 0)),
                null,
                shapes());
        return record;
    }

    private @Nullable Object defaultOf(Schema.Field field, Schema reader) {
        // A compiler of its own, as this one may be in the middle of defining the default's type.
        Node node = new Compiler(options, budget, fromDebezium).compile(field.schema(), reader);
        try {
            byte[] bytes = Resolution.encodedDefault(field);
            return node.read(Input.ofChecked(bytes, Cells.span(0, bytes.length), shapes()));
        } catch (RuntimeException e) {
            throw new DecodeException("its default in reader-schema does not suit its type")
                    .in(TableId.UNKNOWN, field.name());
        }
    }

    private ColumnType typeOf(Schema.Field field) {
        ColumnType ofValues = typeOf(field.schema());
        Schema schema = Resolution.withoutNull(field.schema());
        ColumnType.Builder told = ofValues.toBuilder()
                .nullable(field.schema().isNullable() || ValueReader.turnsIntoNull(ofValues, options));
        if (schema.getType() == Schema.Type.FIXED && ofValues.kind() == Kind.BINARY) {
            told.length(schema.getFixedSize());
        }
        ColumnType type = told.build();
        if (extents.containsKey(ofValues)) {
            extents.put(type, extents.get(ofValues));
        }
        return type;
    }

    private ColumnType typeOf(Schema schemaOrOptional) {
        Schema schema = Resolution.withoutNull(schemaOrOptional);
        ColumnType type = types.get(schema);
        if (type == null) {
            type = nested(() -> switch (schema.getType()) {
                case NULL, UNION -> ColumnType.of(Kind.ANY);
                case ARRAY -> holding(Kind.ARRAY, typeOf(schema.getElementType()));
                case MAP -> holding(Kind.MAP, typeOf(schema.getValueType()));
                case RECORD -> valueReader(schema).map(ValueReader::type).orElseGet(() -> rowType(schema));
                default -> ((Scalar) matched(schema, schema)).reader.type();
            });
            types.put(schema, type);
        }
        return type;
    }

    private ColumnType holding(Kind kind, ColumnType element) {
        ColumnType type = ColumnType.builder(kind).element(element).build();
        extents.put(type, extentOf(List.of(element)));
        return type;
    }

    /** A type leaves out its fields if it refers to itself, or if comparing or printing it could take for ever. */
    private ColumnType rowType(Schema schema) {
        RecordNode record = record(schema, schema);
        if (record.isDefined()) {
            Extent extent = extentOf(
                    record.schema().columns().stream().map(Column::type).toList());
            if (extent.fields() <= MAX_DESCRIBED_FIELDS && extent.depth() <= Limits.MAX_NESTING) {
                ColumnType type =
                        ColumnType.builder(Kind.ROW).fields(record.schema()).build();
                extents.put(type, extent);
                return type;
            }
        }
        return ColumnType.of(Kind.ROW);
    }

    private Extent extentOf(List<ColumnType> parts) {
        long fields = 1;
        int deepest = 0;
        for (ColumnType part : parts) {
            Extent extent = extents.getOrDefault(part, LEAF);
            fields += extent.fields();
            deepest = Math.max(deepest, extent.depth());
        }
        return new Extent(fields, deepest + 1);
    }

    private <T> T nested(Supplier<T> work) {
        if (++depth > MAX_DEPTH) {
            throw new DecodeException("the schema's types are nested deeper than the limit of " + MAX_DEPTH);
        }
        T result = work.get();
        depth--;
        return result;
    }

    private Map<Schema, Node> compiledFor(Schema writer) {
        return named.computeIfAbsent(writer, unused -> new IdentityHashMap<>(2));
    }

    private Optional<ValueReader> valueReader(Schema schema) {
        return Annotations.reader(schema, options, fromDebezium);
    }

    private static TableId nameOf(Schema schema) {
        return Resolution.isNamed(schema)
                ? TableId.of(Objects.toString(schema.getNamespace(), ""), schema.getName())
                : TableId.of("", schema.getType().getName());
    }

    /** How large a type would be with every use of a named type spelled out. */
    private record Extent(long fields, int depth) {}
}
