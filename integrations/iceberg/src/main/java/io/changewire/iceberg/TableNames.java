package io.changewire.iceberg;

import io.changewire.TableId;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** The Iceberg names of source tables. */
final class TableNames {
    private TableNames() {}

    static TableIdentifier usual(TableId table) {
        String namespace = TargetNames.safe(table.database(), table.schema());
        if (table.name().isEmpty()) {
            throw new FoldException(table, "the messages do not name their table", "give it a name with withNames");
        }
        return TableIdentifier.of(namespace.isEmpty() ? "default" : namespace, TargetNames.safe(table.name()));
    }

    /** Refuses a name that the dynamic sink would take for another. */
    static TableIdentifier checked(TableId table, TableIdentifier name) {
        if (Stream.concat(Stream.of(name.namespace().levels()), Stream.of(name.name()))
                .anyMatch(part -> !TargetNames.safe(part).equals(part))) {
            throw new FoldException(
                    table,
                    "a part of its Iceberg name " + name + " holds a dot, a slash, a colon or a control character",
                    "replace such characters in the function given to withNames");
        }
        return name;
    }
}
