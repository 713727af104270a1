package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.ddl.Clause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes DDL agree with rows from which the options {@code exclude-columns} and {@code hash-columns} hid values. */
final class HiddenClauses {
    private static final ColumnType HASH = MySqlType.parse("char(64)").columnType(null);

    private final Set<String> excluded;
    private final Set<String> hashed;

    HiddenClauses(Source source) {
        Map<String, String> extras = source.extras();
        excluded = names(extras.getOrDefault(DdlExtras.EXCLUDED, ""));
        hashed = names(extras.getOrDefault(DdlExtras.HASHED, ""));
    }

    static boolean isHash(ColumnType type) {
        return type.declared().equalsIgnoreCase(HASH.declared());
    }

    private static Set<String> names(String list) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlWords words = new SqlWords(list); words.hasMore(); words.take(",")) {
            names.add(words.name());
        }
        return names;
    }

    List<Clause> apply(List<Clause> clauses) {
        List<Clause> visible = new ArrayList<>();
        for (Clause clause : clauses) {
            TableChange change = visible(clause.change());
            if (change != null) {
                visible.add(new Clause(change, clause.conditional()));
            }
        }
        return visible;
    }

    private @Nullable TableChange visible(TableChange change) {
        TableId table = change.table();
        if (change instanceof RenameColumn rename
                && (excluded.contains(rename.name()) != excluded.contains(rename.to())
                        || hashed.contains(rename.name()) != hashed.contains(rename.to()))) {
            return new Unknown(table, "it renames a column, and only one of the two names is hidden");
        }
        String subject = change instanceof AddColumn add ? add.column().name() : Alterations.subject(change);
        if (subject != null && excluded.contains(subject)) {
            return null;
        }
        if (change instanceof CreateTable create) {
            TableStructure structure = create.structure();
            List<TableColumn> columns = structure.columns().stream()
                    .filter(column -> !excluded.contains(column.name()))
                    .map(this::visible)
                    .toList();
            return new CreateTable(structure.with(columns, visible(structure.key())));
        }
        if (change instanceof AddColumn add) {
            return new AddColumn(table, visible(add.column()), visible(add.place()));
        }
        if (change instanceof ModifyColumn modify) {
            return new ModifyColumn(table, visible(modify.column()), visible(modify.place()));
        }
        return change instanceof ChangeKey key ? new ChangeKey(table, visible(key.key())) : change;
    }

    private TableColumn visible(TableColumn column) {
        if (!hashed.contains(column.name())) {
            return column;
        }
        ColumnType type =
                HASH.toBuilder().nullable(column.type().nullable().orElse(true)).build();
        return new TableColumn(column.name(), type, column.defaultKnown() && column.defaultValue() == null, null);
    }

    private Place visible(Place place) {
        return place.after() != null && excluded.contains(place.after()) ? Place.UNSTATED : place;
    }

    /** A part of a key identifies no row. The first row then stops the fold, since it names the whole key. */
    private List<String> visible(List<String> key) {
        return key.stream().anyMatch(excluded::contains) ? List.of() : key;
    }
}
