package io.changewire.jdbc;

import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.table.Producers;
import io.changewire.tables.FoldException;
import io.changewire.tables.TableStructure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses the values without a type whose JSON may be only their producer's spelling, which the copy must not hold. */
final class UntypedValues {
    private static final Pattern PADDED_BASE64 = Pattern.compile("[A-Za-z0-9+/]{2,}+={1,2}");

    private final boolean acceptsUntyped;

    /** The columns of each table's latest schema to which neither DDL nor a table of the user's gives a type. */
    private final Map<TableId, List<String>> untyped = new HashMap<>();

    UntypedValues(boolean acceptsUntyped) {
        this.acceptsUntyped = acceptsUntyped;
    }

    /** Takes the first change that has a new schema, with its table as the fold and the target have it. */
    void checkSchema(RowChange change, @Nullable TableStructure known, @Nullable TargetTable target) {
        RowSchema schema = change.schema();
        // In MongoDB a field has no type because each of its values has its own.
        List<String> names = Producers.isDocument(change)
                ? List.of()
                : schema.columns().stream()
                        .filter(column -> column.type().kind() == Kind.ANY)
                        .map(Column::name)
                        .filter(name -> known == null
                                || known.indexOf(name) < 0
                                || UndeclaredTypes.isUntyped(known.column(name)))
                        .filter(name -> target == null || target.isOwn() || target.column(name) == null)
                        .toList();
        untyped.put(change.table(), names);
        if (!names.isEmpty() && !acceptsUntyped && schema.format().equals("debezium-json")) {
            throw new FoldException(
                    change.table(),
                    "Debezium spells a date as a number and a decimal as base64, and the messages have no schema",
                    "give the types in the option column-types, or set accept-untyped=true if these columns hold only"
                            + " plain numbers and text: " + String.join(", ", names));
        }
    }

    /** Takes each change. Every producer without types sends binary values as base64. */
    void checkValues(RowChange change) {
        RowImage row = change.row();
        for (String name : untyped.getOrDefault(change.table(), List.of())) {
            if (row.isPresent(name)
                    && row.get(name) instanceof String text
                    && text.endsWith("=")
                    && text.length() % 4 == 0
                    && PADDED_BASE64.matcher(text).matches()) {
                throw new FoldException(
                        change.table(),
                        "the column " + name + " has no type, and a value that looks like base64",
                        "give its type in the option column-types. If that is not TEXT and the target has the table"
                                + " already, copy the table afresh");
            }
        }
    }
}
