package io.changewire.paimon;

import static java.util.Locale.ROOT;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.table.ParentChanges;
import io.changewire.sql.TargetNames;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.ForeignKey.Action;
import io.changewire.tables.TargetRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stops at a cascade that no fold can see. Above parallelism 1, one subtask can get a foreign key's DDL and another the
 * parent's rows. Both tell the job, and the later one stops it. So it also stops at a change from before the foreign key.
 */
final class Parents {
    // No name holds a NUL.
    private static final String PART = "\0";

    private final Facts facts;
    private final TargetRules rules;
    private final Map<TableId, String> subjects = new HashMap<>();

    Parents(Facts facts, TargetRules rules) {
        this.facts = facts;
        this.rules = rules;
    }

    void check(ChangeEvent event) {
        if (event instanceof SchemaChange ddl) {
            ForeignKey.of(ddl).forEach(key -> changesActedOnBy(key).forEach(change -> checkKey(key, change)));
        } else if (event instanceof RowChange row) {
            ParentChanges.of(row).forEach(change -> checkChange(row.table(), change));
        }
    }

    private static List<String> changesActedOnBy(ForeignKey key) {
        return ParentChanges.actedOn(key.onDelete() != Action.NONE, key.onUpdate() != Action.NONE, key.parentColumns());
    }

    private void checkKey(ForeignKey key, String change) {
        String parent = changesOf(key.parent());
        facts.add(
                parent + PART + change,
                key.table().database() + PART + key.table().name());
        if (facts.of(parent).contains(change)) {
            rules.requireCascadeIgnored(key.table(), key.parent());
        }
    }

    private void checkChange(TableId table, String change) {
        String parent = changesOf(table);
        if (facts.add(parent, change)) {
            for (String child : facts.of(parent + PART + change)) {
                String[] names = child.split(PART, 2);
                rules.requireCascadeIgnored(TableId.of(names[0], names[1]), table);
            }
        }
    }

    /** DDL can spell a name in another case than the rows do. */
    private String changesOf(TableId table) {
        return subjects.computeIfAbsent(
                table, unused -> "changes of " + TargetNames.source(table).toLowerCase(ROOT));
    }
}
