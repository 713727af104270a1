package io.changewire.iceberg;

import static io.changewire.sql.TargetNames.SOURCE;

import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.flink.row.StoredColumns;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds and makes the Iceberg table of a source table. The dynamic sink could make it, but would take the partitions
 * off an existing table, and would not notice two sources with one name.
 */
final class TableCatalog implements Closeable {
    private final IcebergTables settings;
    private final Catalog catalog;
    private final TableSchemas schemas;

    TableCatalog(IcebergTables settings) {
        this.settings = settings;
        catalog = settings.catalog.loadCatalog();
        schemas = new TableSchemas(new StoredColumns(settings.options));
    }

    TableIdentifier nameOf(TableId table) {
        return TableNames.checked(table, settings.names.apply(table));
    }

    /** The table, created or changed so that it holds rows of this structure. */
    Table holding(RowSchema structure) {
        TableId source = structure.table();
        TableIdentifier name = nameOf(source);
        Table table = find(name).orElseGet(() -> create(name, structure));
        claim(table, name, source);
        schemas.evolve(table, structure);
        return table;
    }

    boolean exists(TableId source) {
        return find(nameOf(source)).isPresent();
    }

    private Optional<Table> find(TableIdentifier name) {
        try {
            return Optional.of(catalog.loadTable(name));
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    private Table create(TableIdentifier name, RowSchema structure) {
        if (catalog instanceof SupportsNamespaces namespaces) {
            String[] levels = name.namespace().levels();
            for (int depth = 1; depth <= levels.length; depth++) {
                createNamespace(namespaces, Namespace.of(Arrays.copyOf(levels, depth)));
            }
        }
        return settings.creator.createTable(catalog, name, schemas.of(structure), PartitionSpec.unpartitioned());
    }

    private static void createNamespace(SupportsNamespaces namespaces, Namespace namespace) {
        try {
            if (!namespaces.namespaceExists(namespace)) {
                namespaces.createNamespace(namespace);
            }
        } catch (RuntimeException e) {
            // Another subtask can be first, and catalogs differ in how they say so.
            if (!namespaces.namespaceExists(namespace)) {
                throw e;
            }
        }
    }

    private static void claim(Table table, TableIdentifier name, TableId source) {
        String owner = table.properties().get(SOURCE);
        if (owner == null) {
            table.updateProperties().set(SOURCE, TargetNames.source(source)).commit();
        } else if (!owner.equals(TargetNames.source(source))) {
            throw new FoldException(
                    source,
                    "its Iceberg table " + name + " holds the rows of " + owner,
                    "give each table a name of its own with withNames; if it is the same table, change the Iceberg"
                            + " table's property " + SOURCE);
        }
    }

    /** The columns of a source's table. It is empty unless rows were committed, which no restore will replay. */
    List<String> columnsWithRows(TableId source) {
        return find(nameOf(source))
                .filter(table -> hasRows(table)
                        && table.properties()
                                .getOrDefault(SOURCE, TargetNames.source(source))
                                .equalsIgnoreCase(TargetNames.source(source)))
                .map(table ->
                        table.schema().columns().stream().map(NestedField::name).toList())
                .orElse(List.of());
    }

    /** Whether rows were committed for any table of a database or a schema. */
    boolean hasRowsOfDatabase(TableId all) {
        Namespace namespace =
                nameOf(new TableId(all.database(), all.schema(), "any")).namespace();
        String prefix = all.equals(TableId.UNKNOWN) ? "" : TargetNames.source(all) + ".";
        try {
            return catalog.listTables(namespace).stream()
                    .flatMap(name -> find(name).stream())
                    .anyMatch(table -> hasRows(table)
                            && table.properties().getOrDefault(SOURCE, "").startsWith(prefix));
        } catch (NoSuchNamespaceException e) {
            return false;
        }
    }

    private static boolean hasRows(Table table) {
        return table.refs().values().stream()
                .filter(ref -> ref.isBranch())
                .map(ref -> table.snapshot(ref.snapshotId()))
                .map(Snapshot::summary)
                .anyMatch(summary -> !"0".equals(summary.get(SnapshotSummary.TOTAL_RECORDS_PROP)));
    }

    @Override
    public void close() throws IOException {
        if (catalog instanceof Closeable closeable) {
            closeable.close();
        }
    }
}
