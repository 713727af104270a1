package io.changewire.tables.ddl;

import static java.util.Locale.ROOT;

import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.ForeignKey.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@link ForeignKeyEdits} from a statement's words. It needs no parser, so it also works where that refuses a column. */
final class ForeignKeyReader {
    private static final Set<String> ENGINES_WITHOUT_FOREIGN_KEYS = Set.of(
            "myisam", "aria", "memory", "heap", "csv", "archive", "blackhole", "merge", "mrg_myisam", "federated");

    private final TableId table;
    private final Source source;
    private final List<DeclaredKey> added = new ArrayList<>();
    private final List<String> dropped = new ArrayList<>();
    private final List<String> droppedIfAny = new ArrayList<>();
    private @Nullable Boolean engineIgnoresKeys;

    private ForeignKeyReader(TableId table, Source source) {
        this.table = table;
        this.source = source;
    }

    static @Nullable ForeignKeyEdits read(SchemaChange event) {
        DdlText text = new DdlText(event);
        Map<String, String> extras = event.source().extras();
        boolean isFromTiDb = extras.containsKey("commitTs") || extras.containsKey("commit_ts");
        if (!text.isMySql || isFromTiDb || text.isTooLong()) {
            return null;
        }
        SqlWords words = text.words;
        String ofOutline = extras.get(DdlExtras.FOREIGN_KEYS);
        if (words.take("create", "table") || words.take("create", "or", "replace", "table")) {
            boolean ifNotExists = words.take("if", "not", "exists");
            ForeignKeyReader reader = new ForeignKeyReader(text.table(words), event.source());
            if (ofOutline == null) {
                reader.readElements(words);
                reader.readOptions(words);
            } else {
                reader.readClauses(new SqlWords(ofOutline));
            }
            return reader.edits(true, ifNotExists);
        }
        boolean alters = words.take("alter");
        words.take("online");
        words.take("ignore");
        return alters && words.take("table")
                ? new ForeignKeyReader(text.alteredTable(), event.source())
                        .readAlter(ofOutline == null ? words : new SqlWords(ofOutline))
                : null;
    }

    private @Nullable ForeignKeyEdits readAlter(SqlWords words) {
        readClauses(words);
        boolean hasNone = added.isEmpty() && dropped.isEmpty() && droppedIfAny.isEmpty() && engineIgnoresKeys == null;
        return hasNone ? null : edits(false, false);
    }

    private ForeignKeyEdits edits(boolean creates, boolean ifNotExists) {
        return new ForeignKeyEdits(table, creates, ifNotExists, added, dropped, droppedIfAny, engineIgnoresKeys);
    }

    private void readClauses(SqlWords words) {
        SqlParts.split(words).forEach(clause -> readClause(new SqlWords(clause)));
    }

    private void readClause(SqlWords words) {
        if (words.take("drop", "foreign", "key")) {
            (words.take("if", "exists") ? droppedIfAny : dropped).add(words.name());
        } else if (words.take("drop", "constraint")) {
            words.take("if", "exists");
            droppedIfAny.add(words.name());
        } else if (words.isAt("add", "modify", "change")) {
            boolean renames = words.isAt("change");
            words.skip();
            words.take("column");
            SqlParts.takeCondition(words);
            if (renames) {
                words.skip();
            }
            if (!readElements(words)) {
                readElement(words);
            }
        } else if (!words.isAt("drop", "alter", "rename", "order")) {
            readOptions(words);
        }
    }

    private void readOptions(SqlWords words) {
        while (SqlParts.skipTo(words, "engine", "select", "partition") && words.take("engine")) {
            words.take("=");
            String engine = words.name().replace("'", "").toLowerCase(ROOT);
            engineIgnoresKeys = ENGINES_WITHOUT_FOREIGN_KEYS.contains(engine);
        }
    }

    private boolean readElements(SqlWords words) {
        boolean hasList = words.take("(");
        if (hasList) {
            SqlParts.split(words).forEach(element -> readElement(new SqlWords(element)));
        }
        return hasList;
    }

    private void readElement(SqlWords words) {
        String name = constraintName(words);
        if (words.take("foreign", "key")) {
            SqlParts.takeCondition(words);
            // MariaDB and MySQL 5 name the constraint after its index, and MySQL 8 does not.
            String index = words.isAt("(") ? "" : words.name();
            List<String> columns = names(words);
            if (words.take("references")) {
                added.add(new DeclaredKey(
                        references(columns, words), name.isEmpty() ? index : name, !name.isEmpty(), ""));
            }
            return;
        }
        List<String> column = List.of(words.name());
        for (; words.hasMore(); words.skip()) {
            name = constraintName(words);
            if (words.take("references")) {
                String doubt = isFromMariaDb()
                        ? ""
                        : "it is declared beside its column, which MariaDB obeys and MySQL 8 ignores";
                added.add(new DeclaredKey(references(column, words), name, !name.isEmpty(), doubt));
            }
        }
    }

    private boolean isFromMariaDb() {
        return "mariadb".equals(source.extras().get("connector"))
                || source.gtid()
                        .filter(gtid -> gtid.split(",", 2)[0].matches("\\d+-\\d+-\\d+"))
                        .isPresent();
    }

    private static String constraintName(SqlWords words) {
        if (!words.take("constraint")) {
            return "";
        }
        SqlParts.takeCondition(words);
        return words.isAt("foreign", "references") ? "" : words.name();
    }

    private static List<String> names(SqlWords words) {
        if (!words.take("(")) {
            return List.of();
        }
        List<String> names = SqlParts.split(words).stream()
                .map(part -> new SqlWords(part).name())
                .toList();
        words.take(")");
        return names;
    }

    private ForeignKey references(List<String> columns, SqlWords words) {
        TableId parent = words.table();
        List<String> parentColumns = names(words);
        if (words.take("match")) {
            words.skip();
        }
        Action onDelete = Action.NONE;
        Action onUpdate = Action.NONE;
        while (words.take("on")) {
            if (words.take("delete")) {
                onDelete = action(words);
            } else if (words.take("update")) {
                onUpdate = action(words);
            }
        }
        return new ForeignKey(
                table,
                columns,
                parent.database().isEmpty() ? TableId.of(table.database(), parent.name()) : parent,
                parentColumns,
                onDelete,
                onUpdate);
    }

    /** InnoDB takes SET DEFAULT for RESTRICT. */
    private static Action action(SqlWords words) {
        if (words.take("set", "null")) {
            return Action.SET_NULL;
        }
        Action action = words.isAt("cascade") ? Action.CASCADE : Action.NONE;
        words.takeAny("set", "no");
        words.skip();
        return action;
    }
}
