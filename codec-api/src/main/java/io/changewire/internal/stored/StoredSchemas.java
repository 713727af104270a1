package io.changewire.internal.stored;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.RowSchema;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The stored form of schemas. Each event holds its own, since engines read stored events singly and in any order. A
 * table's form is made and parsed only once, and after that is copied and compared as bytes.
 */
final class StoredSchemas {
    private static final long MAX_BYTES = 16 << 20;
    private static final int BYTES_PER_ENTRY = 256;

    // In place of a reference: the schema or type follows. Since version 2 it can have facts, each a code and
    // what that needs, up to END_OF_FACTS. A new fact takes a new code, and a new version.
    private static final int NEW = -1;
    private static final int NEW_WITH_FACTS = -2;
    private static final char WHOLE_ROWS = 'w';
    private static final char FORMAT = 'f';
    private static final char NULL_BY_DEFAULT = 'd';
    private static final char LENGTH = 'l';
    private static final char NULLABLE = 'n';
    private static final char END_OF_FACTS = '.';

    // Each is keyed by a hash, which an entry that shares it merely displaces.
    private static final BoundedCache<Integer, Written> WRITTEN =
            BoundedCache.byValue(MAX_BYTES, (hash, it) -> BYTES_PER_ENTRY + it.form.length + 32L * it.cells.length);
    private static final BoundedCache<Integer, Parsed> PARSED =
            BoundedCache.byValue(MAX_BYTES, (hash, it) -> BYTES_PER_ENTRY + it.weight);

    private StoredSchemas() {}

    @SuppressWarnings("ReferenceEquality") // To compare by value is to compare every column.
    static Written of(RowSchema schema) {
        Written known = WRITTEN.find(System.identityHashCode(schema));
        if (known == null || known.schema.get() != schema) {
            known = WRITTEN.put(System.identityHashCode(schema), new Written(schema));
        }
        return known;
    }

    /** The schema of a {@link Written#form}. It keeps the array. */
    static RowSchema read(byte[] form) {
        int hash = ByteBuffer.wrap(form).getInt();
        Parsed known = PARSED.find(hash);
        if (known == null || !Arrays.equals(known.form, form)) {
            known = PARSED.put(hash, new Parsed(form));
        }
        return known.schema;
    }

    /** A schema's bytes. It does not keep the schema alive, whose readers could hold a user's class loader. */
    static final class Written {
        /** Starts with a hash of the rest, which saves each reader from computing it. */
        final byte[] form;

        /** By column. */
        final StoredCells[] cells;

        private final WeakReference<RowSchema> schema;

        private Written(RowSchema schema) {
            this.schema = new WeakReference<>(schema);
            StoredOutput out = new StoredOutput(BYTES_PER_ENTRY);
            new Writer(out).schema(schema);
            byte[] rest = Arrays.copyOf(out.array(), out.size());
            form = ByteBuffer.allocate(Integer.BYTES + rest.length)
                    .putInt(Arrays.hashCode(rest))
                    .put(rest)
                    .array();
            cells = schema.columns().stream()
                    .map(column -> new StoredCells(column.type()))
                    .toArray(StoredCells[]::new);
        }
    }

    private static final class Parsed {
        final byte[] form;
        final RowSchema schema;
        final long weight;

        Parsed(byte[] form) {
            this.form = form;
            Reader reader = new Reader(new StoredInput(form, Integer.BYTES));
            schema = reader.schema();
            weight = 4L * form.length + (long) BYTES_PER_ENTRY * reader.parts;
        }
    }

    private static final class Writer {
        private final StoredOutput out;
        // A schema or type is written once and then referred to, which keeps shared nested types from multiplying.
        private final IdentityHashMap<Object, Integer> written = new IdentityHashMap<>();

        Writer(StoredOutput out) {
            this.out = out;
        }

        void schema(RowSchema schema) {
            Set<String> nullByDefault = CellSchema.of(schema).nullByDefault();
            boolean hasFacts = schema.hasWholeRows() || !schema.format().isEmpty() || !nullByDefault.isEmpty();
            if (writeReference(schema, hasFacts ? NEW_WITH_FACTS : NEW)) {
                return;
            }
            if (hasFacts) {
                facts(schema, nullByDefault);
            }
            out.table(schema.table());
            out.texts(schema.keyColumns());
            out.number(schema.size());
            for (Column column : schema.columns()) {
                out.text(column.name());
                type(column.type());
                out.number(column.position());
            }
            written.put(schema, written.size());
        }

        private void type(ColumnType type) {
            boolean hasFacts = type.length().isPresent() || type.nullable().isPresent();
            if (writeReference(type, hasFacts ? NEW_WITH_FACTS : NEW)) {
                return;
            }
            out.text(type.kind().name());
            out.text(type.declared());
            out.number(type.precision().orElse(-1));
            out.number(type.scale().orElse(-1));
            out.texts(type.labels());
            out.text(type.hasZone() ? type.zone().getId() : "");
            out.flag(type.element().isPresent());
            type.element().ifPresent(this::type);
            out.flag(type.fields().isPresent());
            type.fields().ifPresent(this::schema);
            if (hasFacts) {
                facts(type);
            }
            written.put(type, written.size());
        }

        private void facts(RowSchema schema, Set<String> nullByDefault) {
            if (schema.hasWholeRows()) {
                out.code(WHOLE_ROWS);
            }
            if (!schema.format().isEmpty()) {
                out.code(FORMAT);
                out.text(schema.format());
            }
            if (!nullByDefault.isEmpty()) {
                BitSet columns = new BitSet();
                nullByDefault.stream()
                        .mapToInt(schema::indexOf)
                        .filter(column -> column >= 0)
                        .forEach(columns::set);
                out.code(NULL_BY_DEFAULT);
                out.bytes(columns.toByteArray());
            }
            out.code(END_OF_FACTS);
        }

        private void facts(ColumnType type) {
            type.length().ifPresent(length -> {
                out.code(LENGTH);
                out.number(length);
            });
            type.nullable().ifPresent(nullable -> {
                out.code(NULLABLE);
                out.flag(nullable);
            });
            out.code(END_OF_FACTS);
        }

        private boolean writeReference(Object shared, int ifNew) {
            int reference = written.getOrDefault(shared, ifNew);
            out.number(reference);
            return reference >= 0;
        }
    }

    private static final class Reader {
        private final StoredInput in;
        private final List<Object> shared = new ArrayList<>();
        /** The columns and labels so far, which is what takes memory. */
        int parts;

        Reader(StoredInput in) {
            this.in = in;
        }

        RowSchema schema() {
            int reference = in.integer();
            if (reference >= 0) {
                return (RowSchema) shared.get(reference);
            }
            boolean wholeRows = false;
            String format = "";
            BitSet isNullByDefault = new BitSet();
            if (reference == NEW_WITH_FACTS) {
                for (int fact = in.code(); fact != END_OF_FACTS; fact = in.code()) {
                    switch (fact) {
                        case WHOLE_ROWS -> wholeRows = true;
                        case FORMAT -> format = in.text();
                        case NULL_BY_DEFAULT -> isNullByDefault = BitSet.valueOf(in.bytes());
                        default -> throw new IllegalStateException("Unknown fact " + fact);
                    }
                }
            }
            RowSchema.Builder schema = RowSchema.builder(in.table())
                    .key(in.texts())
                    .wholeRows(wholeRows)
                    .format(format);
            Set<String> nullByDefault = new HashSet<>();
            List<CellReader> readers = new ArrayList<>();
            for (int left = in.integer(); left > 0; left--) {
                Column column = new Column(in.text(), type(), in.integer());
                schema.column(column);
                if (isNullByDefault.get(readers.size())) {
                    nullByDefault.add(column.name());
                }
                readers.add(new StoredCells(column.type()));
                parts++;
            }
            return share(new CellSchema(schema, readers.toArray(new CellReader[0]), Set.copyOf(nullByDefault)));
        }

        private ColumnType type() {
            int reference = in.integer();
            if (reference >= 0) {
                return (ColumnType) shared.get(reference);
            }
            in.descend();
            ColumnType.Builder type =
                    ColumnType.builder(ColumnType.Kind.valueOf(in.text())).declared(in.text());
            int precision = in.integer();
            if (precision >= 0) {
                type.precision(precision);
            }
            int scale = in.integer();
            if (scale >= 0) {
                type.scale(scale);
            }
            List<String> labels = in.texts();
            type.labels(labels);
            parts += labels.size();
            String zone = in.text();
            if (!zone.isEmpty()) {
                type.zone(ZoneId.of(zone));
            }
            if (in.flag()) {
                type.element(type());
            }
            if (in.flag()) {
                type.fields(schema());
            }
            for (int fact = reference == NEW_WITH_FACTS ? in.code() : END_OF_FACTS;
                    fact != END_OF_FACTS;
                    fact = in.code()) {
                switch (fact) {
                    case LENGTH -> type.length(in.integer());
                    case NULLABLE -> type.nullable(in.flag());
                    default -> throw new IllegalStateException("Unknown fact " + fact);
                }
            }
            in.ascend();
            return share(type.build());
        }

        private <T> T share(T value) {
            shared.add(value);
            return value;
        }
    }
}
