package io.changewire.spark;

import io.changewire.TableId;
import io.changewire.internal.table.TableFilter;
import io.changewire.tables.Fold;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.TargetRules;
import java.util.List;

/**
 * Stops a batch at a change that cascades through a foreign key, since MySQL does not log the children's rows. A fold
 * sees that only if it has both tables, so they share a {@linkplain TableGroups group}.
 */
final class Cascades {
    private final TableFilter filter;
    private final TargetRules rules;
    private final boolean areIgnored;

    Cascades(CallOptions options) {
        filter = options.tables();
        rules = new TargetRules(options.all());
        areIgnored = TargetRules.IGNORE_CASCADE.valueIn(options.all()).orElseThrow();
    }

    boolean areIgnored() {
        return areIgnored;
    }

    Fold.OnCascade mode() {
        return areIgnored ? Fold.OnCascade.IGNORE : Fold.OnCascade.GIVE_STEPS;
    }

    /** Throws if the job keeps a child and leaves its parent out. */
    void checkReadsParents(List<ForeignKey> keys) {
        keys.forEach(key -> rules.checkReadsParent(key, filter::keeps));
    }

    /** Throws unless the child is left out of the job. */
    void refuse(TableId child, TableId parent) {
        if (filter.keeps(child)) {
            rules.requireCascadeIgnored(child, parent);
        }
    }
}
