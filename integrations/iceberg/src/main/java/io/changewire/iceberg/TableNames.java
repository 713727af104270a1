package io.changewire.iceberg;

import io.changewire.TableId;
import io.changewire.tables.FoldException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** The Iceberg names of source tables. */
final class TableNames {
    // The dynamic sink splits a name at its dots, and catalogs make folders of its parts.
    private static final Pattern UNSAFE = Pattern.compile("[./\\\\:\\p{Cntrl}]");

    private TableNames() {}

    static TableIdentifier usual(TableId table) {
        String namespace = Stream.of(table.database(), table.schema())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("_"));
        if (table.name().isEmpty()) {
            throw new FoldException(table, "the messages do not name their table", "give it a name with withNames");
        }
        return TableIdentifier.of(safe(namespace.isEmpty() ? "default" : namespace), safe(table.name()));
    }

    private static String safe(String name) {
        return UNSAFE.matcher(name).replaceAll("_");
    }

    /** Refuses a name that the dynamic sink would take for another. */
    static TableIdentifier checked(TableId table, TableIdentifier name) {
        if (Stream.concat(Stream.of(name.namespace().levels()), Stream.of(name.name()))
                .anyMatch(part -> UNSAFE.matcher(part).find())) {
            throw new FoldException(
                    table,
                    "a part of its Iceberg name " + name + " holds a dot, a slash, a colon or a control character",
                    "replace such characters in the function given to withNames");
        }
        return name;
    }
}
