package io.changewire.tables;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.table.DdlExtras;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.ddl.Clause;
import io.changewire.tables.ddl.DdlReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clauses of a DDL event: those of its text, completed from what else it tells, and without hidden columns. */
final class DdlClauses {
    private DdlClauses() {}

    /** {@code known} gives the tables as they were before the statement. */
    static List<Clause> of(SchemaChange event, Function<TableId, Optional<TableStructure>> known) {
        return new HiddenClauses(event.source()).apply(withDefinition(event, DdlReader.read(event), known));
    }

    /**
     * Takes from Debezium's {@code tableChanges} what the text did not tell. The text comes first, since only it tells
     * defaults, and a rename from a drop and an add.
     */
    private static List<Clause> withDefinition(
            SchemaChange event, List<Clause> clauses, Function<TableId, Optional<TableStructure>> known) {
        TableChange change = clauses.size() == 1 ? clauses.get(0).change() : null;
        boolean isUntold = (change instanceof Unknown && !DdlReader.mayChangeRows(event))
                || (change instanceof CreateTableLike like
                        && known.apply(like.original()).isEmpty());
        TableStructure defined = isUntold ? definition(event) : null;
        if (defined != null && event.type() == SchemaChange.Type.CREATE) {
            return List.of(new Clause(new CreateTable(defined), clauses.get(0).conditional()));
        }
        return defined == null || event.type() != SchemaChange.Type.ALTER
                ? clauses
                : known.apply(event.table())
                        .filter(before -> !StructureDiff.mayRename(before, defined))
                        .map(before -> StructureDiff.between(before, defined))
                        .orElse(clauses);
    }

    private static @Nullable TableStructure definition(SchemaChange event) {
        String elements = event.source().extras().get(DdlExtras.DEFINITION);
        TableStructure table = elements == null ? null : DdlReader.definition(event.table(), elements);
        if (table == null) {
            return null;
        }
        return table.with(
                table.columns().stream().map(TableColumn::withUnknownDefault).toList(), table.key());
    }
}
