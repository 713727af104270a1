package io.changewire.paimon;

import io.changewire.testing.flink.TrueTables;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.utils.InternalRowUtils;

/** Paimon's rows in the form of {@link TrueTables}. */
final class PaimonRows {
    private PaimonRows() {}

    /** The sorted rows of each table of a database, read with Paimon's own reader. */
    static Map<String, List<String>> of(String warehouse, String database) throws Exception {
        Map<String, List<String>> tables = new TreeMap<>();
        try (Catalog catalog = CatalogFactory.createCatalog(CatalogContext.create(new Path(warehouse)))) {
            for (String name : catalog.listTables(database)) {
                tables.put(name, rows(catalog.getTable(Identifier.create(database, name))));
            }
        }
        return tables;
    }

    private static List<String> rows(Table table) throws IOException {
        List<String> rows = new ArrayList<>();
        ReadBuilder read = table.newReadBuilder();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> rows.add(text(row, table.rowType().getFields())));
        return rows.stream().sorted().toList();
    }

    /** The truth's tables, without their databases' names. */
    static Map<String, List<String>> truth(String... scenarios) throws IOException {
        Map<String, List<String>> tables = new TreeMap<>();
        TrueTables.of(scenarios).forEach((name, rows) -> tables.put(name.substring(name.indexOf('.') + 1), rows));
        return tables;
    }

    static String text(InternalRow row, List<DataField> fields) {
        Map<String, Object> values = new HashMap<>();
        for (int field = 0; field < fields.size(); field++) {
            values.put(
                    fields.get(field).name(),
                    plain(row, field, fields.get(field).type()));
        }
        return TrueTables.text(values);
    }

    private static Object plain(DataGetters row, int field, DataType type) {
        Object value = InternalRowUtils.get(row, field, type);
        return value == null
                ? null
                : switch (type.getTypeRoot()) {
                    case DATE -> LocalDate.ofEpochDay((Integer) value);
                    case TIMESTAMP_WITHOUT_TIME_ZONE -> ((Timestamp) value).toLocalDateTime();
                    case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ((Timestamp) value).toInstant();
                    case ARRAY ->
                        IntStream.range(0, ((InternalArray) value).size())
                                .mapToObj(i -> plain((InternalArray) value, i, ((ArrayType) type).getElementType()))
                                .toList();
                    default -> value;
                };
    }
}
