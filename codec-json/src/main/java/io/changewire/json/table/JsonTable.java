package io.changewire.json.table;

import io.changewire.Options;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.connect.ShownDefaults;
import io.changewire.internal.table.TableFacts;
import io.changewire.internal.table.TableFilter;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Grammar.Member;
import io.changewire.json.scan.Scan;
import io.changewire.json.scan.Table;
import io.changewire.json.scan.TableNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns of a shape, and the schema that they make under each table name and key that they have come with. */
public final class JsonTable implements Table {
    /** How a format types a column. */
    public interface Typing {
        Typed of(TableId table, String field);

        /** Whether the message's schema shows the field to be nullable, with no other default. */
        default boolean isNullByDefault(String field) {
            return false;
        }
    }

    /** A field's column name, which can differ from its own, with its type. */
    public record Typed(String name, TypedReader reader) {}

    /** What the tables of one decoder share. */
    public record Context(
            String format,
            TableFilter filter,
            TableFacts facts,
            CacheBudget budget,
            Function<Scan<?>, TableId> ids,
            List<Member> nameMembers) {
        public Context(Options options, CacheBudget budget, Function<Scan<?>, TableId> ids, Member... nameMembers) {
            this(options.format(), TableFilter.of(options), new TableFacts(options), budget, ids, List.of(nameMembers));
        }
    }

    private static final class Named {
        final TableId id;
        final boolean kept;
        List<String> keyFields = List.of();

        @Nullable
        RowSchema schema;

        Named(TableId id, boolean kept) {
            this.id = id;
            this.kept = kept;
        }
    }

    private final Context context;
    private final Definition definition;
    private final List<String> fields;
    private final Typing typing;
    private final TableNames<Named> names;

    public JsonTable(Context context, Definition definition, Typing typing) {
        this(context, definition, definition.columns(), typing);
    }

    /** A table whose columns are not those of the rows as scanned. Its rows go through {@code Row.select}. */
    public JsonTable(Context context, Definition definition, List<String> fields, Typing typing) {
        this.fields = fields;
        this.context = context;
        this.definition = definition;
        this.typing = typing;
        names = new TableNames<>(context.nameMembers.toArray(new Member[0]));
    }

    public Definition definition() {
        return definition;
    }

    public Typing typing() {
        return typing;
    }

    /** The schema under the name in this scan and with this key, or null if the table is not wanted. */
    public @Nullable RowSchema schema(Scan<?> scan, List<String> keyFields) {
        Named named = names.get(scan);
        if (named == null) {
            TableId id = context.ids.apply(scan);
            named = new Named(id, context.filter.keeps(id));
            context.budget.charge(names.put(scan, named));
        }
        if (named.kept && (named.schema == null || !keyFields.equals(named.keyFields))) {
            named.schema = context.facts.addTo(build(named.id, keyFields));
            named.keyFields = keyFields;
        }
        return named.schema;
    }

    private RowSchema build(TableId id, List<String> keyFields) {
        RowSchema.Builder schema = RowSchema.builder(id).format(context.format);
        Map<String, String> columnNames = new HashMap<>();
        CellReader[] readers = new CellReader[fields.size()];
        Set<String> nullByDefault = new HashSet<>();
        long weight = 0;
        for (String field : fields) {
            Typed typed = typing.of(id, field);
            if (typing.isNullByDefault(field) && ShownDefaults.include(id, typed.reader.type())) {
                nullByDefault.add(typed.name);
            }
            schema.column(typed.name, typed.reader.type());
            readers[columnNames.size()] = typed.reader.reader();
            columnNames.put(field, typed.name);
            weight += 5L * CacheBudget.COLUMN_BYTES
                    + 128L * typed.reader.type().labels().size();
        }
        context.budget.charge(weight);
        return new CellSchema(
                schema.key(keyFields.stream()
                        .map(field -> columnNames.getOrDefault(field, field))
                        .toList()),
                readers,
                nullByDefault);
    }
}
