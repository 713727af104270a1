package io.changewire.paimon;

import static java.util.Locale.ROOT;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;

/** The Paimon names of source tables. Paimon would pour tables of one name into one, where equal keys overwrite each other. */
final class TableNames {
    static final Option<Naming> NAMING = Option.choice(
                    "table-names",
                    Naming.class,
                    "How a table is named: plain is its own name, and stops at a second table of that name; qualified is"
                            + " database_schema_table; merged is its own name, shared by all tables of that name.")
            .withDefault("plain");

    private final Naming naming;
    private final Claims claims;

    TableNames(Naming naming, Claims claims) {
        this.naming = naming;
        this.claims = claims;
    }

    String of(TableId table) {
        String own = table.name().isEmpty() ? "unnamed" : table.name();
        // Paimon takes a dollar for the start of a branch or a system table.
        String name = (naming == Naming.QUALIFIED
                        ? TargetNames.safe(table.database(), table.schema(), own)
                        : TargetNames.safe(own))
                .replace('$', '_');
        if (naming != Naming.MERGED) {
            // Some catalogs ignore the case of a name.
            String owner = claims.settle("owner of " + name.toLowerCase(ROOT), TargetNames.source(table));
            if (!TargetNames.source(table).equals(owner)) {
                throw new FoldException(
                        table,
                        "it would share the Paimon table " + name + " with " + owner,
                        "load both again with table-names=qualified, or set table-names=merged if they are shards whose"
                                + " keys never meet, or leave one out with exclude-tables");
            }
        }
        return name;
    }

    enum Naming {
        PLAIN,
        QUALIFIED,
        MERGED
    }
}
