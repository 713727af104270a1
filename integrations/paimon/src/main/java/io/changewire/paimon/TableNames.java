package io.changewire.paimon;

import static java.util.Locale.ROOT;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import java.io.IOException;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.jspecify.annotations.Nullable;

/** The Paimon names of source tables. Paimon would pour tables of one name into one, where equal keys overwrite each other. */
final class TableNames {
    static final Option<Naming> NAMING = Option.choice(
                    "table-names",
                    Naming.class,
                    "How a table is named: plain is its own name, and stops at a second table of that name; qualified is"
                            + " database_schema_table; merged is its own name, shared by all tables of that name.")
            .withDefault("plain");

    // Paimon takes a dollar for the start of a branch or a system table, and makes a folder of the name.
    private static final Pattern UNSAFE = Pattern.compile("[$./\\\\:\\p{Cntrl}]");

    private final Naming naming;
    private final @Nullable GlobalAggregateManager job;
    private final HashMap<String, String> owners = new HashMap<>();

    /** Names for one subtask. Through {@code job}, it learns of the names that the other subtasks have given. */
    TableNames(Naming naming, @Nullable GlobalAggregateManager job) {
        this.naming = naming;
        this.job = job;
    }

    String of(TableId table) {
        if (table.name().isEmpty()) {
            return "unnamed";
        }
        String name = UNSAFE.matcher(
                        naming != Naming.QUALIFIED
                                ? table.name()
                                : Stream.of(table.database(), table.schema(), table.name())
                                        .filter(part -> !part.isEmpty())
                                        .collect(Collectors.joining("_")))
                .replaceAll("_");
        if (naming != Naming.MERGED) {
            // Some catalogs ignore the case of a name.
            String owner = owners.computeIfAbsent(name.toLowerCase(ROOT), key -> claim(key, table.toString()));
            if (!owner.equals(table.toString())) {
                throw new FoldException(
                        table,
                        "it would share the Paimon table " + name + " with " + owner,
                        "set table-names=qualified to keep them apart, or table-names=merged if they are shards whose"
                                + " keys never meet, or leave one out with exclude-tables");
            }
        }
        return name;
    }

    private String claim(String name, String table) {
        try {
            return job == null ? table : job.updateGlobalAggregate("changewire-table-" + name, table, new First());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    enum Naming {
        PLAIN,
        QUALIFIED,
        MERGED
    }

    /** The first table that asked for a name. */
    private static final class First implements AggregateFunction<String, String, String> {
        @Serial
        private static final long serialVersionUID = 1;

        @Override
        public String createAccumulator() {
            return "";
        }

        @Override
        public String add(String table, String first) {
            return merge(first, table);
        }

        @Override
        public String getResult(String first) {
            return first;
        }

        @Override
        public String merge(String first, String second) {
            return first.isEmpty() ? second : first;
        }
    }
}
