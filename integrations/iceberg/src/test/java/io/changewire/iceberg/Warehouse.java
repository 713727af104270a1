package io.changewire.iceberg;

import io.changewire.testing.flink.TrueTables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;

/** A Hadoop catalog in a folder, read with Iceberg's own generic reader. */
record Warehouse(Path folder) {
    String uri() {
        return folder.toUri().toString();
    }

    CatalogLoader loader() {
        return CatalogLoader.hadoop("lake", new Configuration(), Map.of("warehouse", uri()));
    }

    HadoopCatalog catalog() {
        return (HadoopCatalog) loader().loadCatalog();
    }

    Table table(String name) {
        return catalog().loadTable(TableIdentifier.parse(name));
    }

    /** The sorted rows of each table. */
    Map<String, List<String>> tables() throws IOException {
        Map<String, List<String>> tables = new TreeMap<>();
        try (HadoopCatalog catalog = catalog()) {
            for (Namespace namespace : catalog.listNamespaces()) {
                for (TableIdentifier name : catalog.listTables(namespace)) {
                    tables.put(name.toString(), rows(catalog.loadTable(name)));
                }
            }
        }
        return tables;
    }

    private static List<String> rows(Table table) throws IOException {
        List<String> rows = new ArrayList<>();
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            for (Record record : records) {
                Map<String, Object> row = new HashMap<>();
                table.schema().columns().forEach(field -> row.put(field.name(), plain(record.getField(field.name()))));
                rows.add(TrueTables.text(row));
            }
        }
        return rows.stream().sorted().toList();
    }

    private static Object plain(Object value) {
        return value instanceof OffsetDateTime time
                ? time.toInstant()
                : value instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : value;
    }
}
