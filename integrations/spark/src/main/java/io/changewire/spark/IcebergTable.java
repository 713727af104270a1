package io.changewire.spark;

import static io.changewire.internal.mysql.SqlWords.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.sql.TargetNames;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table in one of Spark's catalogs, and the SQL for it. It uses no class of Iceberg, so it suits any release. */
final class IcebergTable {
    private static final String SUBSTITUTION = "spark.sql.variable.substitute";

    // In hex digits, since a literal's escapes depend on the session, and Spark hides a value such as "token".
    static final String SOURCE = TargetNames.SOURCE + "-hex";

    private final SparkSession spark;
    private final List<String> parts;

    IcebergTable(SparkSession spark, List<String> parts) {
        this.spark = spark;
        this.parts = parts;
    }

    /** The table of a name as SQL spells it. */
    static IcebergTable named(SparkSession spark, String name) {
        List<String> parts = Seqs.toList(UnresolvedAttribute$.MODULE$.parseAttributeName(name));
        if (parts.size() < 2) {
            throw new IllegalArgumentException("A table's name must start with that of its catalog");
        }
        return new IcebergTable(spark, parts);
    }

    private static String path(List<String> parts) {
        return parts.stream().map(SqlWords::quote).collect(joining("."));
    }

    /** The name, for SQL and for errors. */
    @Override
    public String toString() {
        return path(parts);
    }

    boolean exists() {
        return literally(spark, () -> spark.catalog().tableExists(toString()));
    }

    StructType columns() {
        return sql("SELECT * FROM " + this).schema();
    }

    /** The column of this name, in any case, or null. */
    @Nullable
    StructField column(String name) {
        return find(columns(), name);
    }

    static @Nullable StructField find(StructType columns, String name) {
        return Stream.of(columns.fields())
                .filter(field -> field.name().equals(name))
                .findFirst()
                .or(() -> Stream.of(columns.fields())
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst())
                .orElse(null);
    }

    boolean isEmpty() {
        return sql("SELECT 1 FROM " + this).isEmpty();
    }

    /** The {@linkplain TargetNames#source source table} whose rows it holds, or null if none has claimed it. */
    @Nullable
    String source() {
        return sql("SHOW TBLPROPERTIES " + this).collectAsList().stream()
                .filter(property -> property.getString(0).equals(SOURCE))
                .map(property -> new String(HexFormat.of().parseHex(property.getString(1)), UTF_8))
                .findFirst()
                .orElse(null);
    }

    void setSource(TableId source) {
        alter("SET " + properties(source));
    }

    private static String properties(TableId source) {
        return "TBLPROPERTIES ('%s' = '%s')"
                .formatted(
                        SOURCE,
                        HexFormat.of().formatHex(TargetNames.source(source).getBytes(UTF_8)));
    }

    void create(StructType columns, TableId source) {
        createNamespace();
        sql("CREATE TABLE %s (%s) USING iceberg %s".formatted(this, fields(columns, " "), properties(source)));
    }

    private void createNamespace() {
        for (int end = 2; end < parts.size(); end++) {
            sql("CREATE NAMESPACE IF NOT EXISTS " + path(parts.subList(0, end)));
        }
    }

    void renameTo(IcebergTable other) {
        if (!parts.get(0).equals(other.parts.get(0))) {
            throw new UnsupportedOperationException("The new name is in another catalog");
        }
        other.createNamespace();
        // Spark would take the catalog's name for a namespace.
        alter("RENAME TO " + path(other.parts.subList(1, other.parts.size())));
    }

    /** Adds a column after another, or first if {@code previous} is null. */
    void addColumn(String name, DataType type, @Nullable String previous) {
        alter("ADD COLUMN %s %s %s"
                .formatted(quote(name), spell(type), previous == null ? "FIRST" : "AFTER " + quote(previous)));
    }

    void alter(String clause) {
        sql("ALTER TABLE " + this + " " + clause);
    }

    /** Runs statements while the rows are a view, whose name it gives them. */
    void withView(Dataset<Row> rows, Consumer<String> statements) {
        String view = "changewire_" + UUID.randomUUID().toString().replace("-", "");
        rows.createOrReplaceTempView(view);
        try {
            statements.accept(view);
        } finally {
            spark.catalog().dropTempView(view);
        }
    }

    Dataset<Row> sql(String statement) {
        return literally(spark, () -> spark.sql(statement));
    }

    /** Spark would expand {@code ${env:NAME}} in the name of a table or a column, even between backticks. */
    private static <T> T literally(SparkSession spark, Supplier<T> parse) {
        String was = spark.conf().get(SUBSTITUTION);
        spark.conf().set(SUBSTITUTION, false);
        try {
            return parse.get();
        } finally {
            spark.conf().set(SUBSTITUTION, was);
        }
    }

    /** Unlike Spark's own spelling, this does not depend on {@code spark.sql.timestampType}. */
    static String spell(DataType type) {
        if (type instanceof ArrayType array) {
            return "ARRAY<" + spell(array.elementType()) + ">";
        }
        if (type instanceof MapType map) {
            return "MAP<" + spell(map.keyType()) + ", " + spell(map.valueType()) + ">";
        }
        return type instanceof StructType struct ? "STRUCT<" + fields(struct, ": ") + ">" : SparkTypes.name(type);
    }

    private static String fields(StructType struct, String separator) {
        return Stream.of(struct.fields())
                .map(field -> quote(field.name()) + separator + spell(field.dataType()))
                .collect(joining(", "));
    }
}
