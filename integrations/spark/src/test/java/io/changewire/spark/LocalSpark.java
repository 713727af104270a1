package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One Spark application for all tests, and a new session of it for each. */
abstract class LocalSpark {
    /** A new folder for each run, which {@code mvn clean} removes. */
    static final Path FILES =
            Path.of("target", "files", UUID.randomUUID().toString()).toAbsolutePath();

    private static final SparkSession APPLICATION = SparkSession.builder()
            .master("local[2]")
            .config("spark.sql.extensions", "io.changewire.spark.ChangewireExtensions")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", FILES.resolve("lake").toString())
            // Hadoop's catalog cannot rename a table.
            .config("spark.sql.catalog.memory", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.memory.catalog-impl", "org.apache.iceberg.inmemory.InMemoryCatalog")
            // Spark would otherwise interpret what it cannot compile, and say nothing.
            .config("spark.sql.codegen.fallback", false)
            .config("spark.sql.codegen.factoryMode", "CODEGEN_ONLY")
            .getOrCreate();

    final SparkSession spark = APPLICATION.newSession();

    /** Makes these values the view {@code messages}. Tasks read it, where a local table would be read by the driver. */
    Dataset<Row> messages(List<byte[]> values) {
        Dataset<Row> messages = table(
                "value BINARY",
                values.stream().map(value -> RowFactory.create((Object) value)).toList());
        messages.createOrReplaceTempView("messages");
        return messages;
    }

    Dataset<Row> messages(String... texts) {
        return messages(Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList());
    }

    Dataset<Row> capture(String scenario, String name) {
        return messages(TestData.messages(TestData.capture(scenario, name)));
    }

    Dataset<Row> table(String columns, List<Row> rows) {
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, 1),
                StructType.fromDDL(columns));
    }

    /** Each row of a query as Spark's JSON, which leaves out NULL fields. */
    List<String> json(String query) {
        return spark.sql(query).toJSON().collectAsList();
    }

    /** Canal's message for an insert into {@code shop.t} of one value, in the column {@code c}. */
    static String insertOf(String mysqlType, String value) {
        return """
                {"type":"INSERT","database":"shop","table":"t","mysqlType":{"c":"%s"},"data":[{"c":"%s"}]}""".formatted(mysqlType, value);
    }

    /** Asserts on the innermost cause, since Spark wraps a task's failure. */
    static AbstractThrowableAssert<?, ? extends Throwable> assertFailure(ThrowingCallable action) {
        Throwable failure = catchThrowable(action);
        assertThat(failure).as("the failure").isNotNull();
        while (failure.getCause() != null && !(failure instanceof IllegalArgumentException)) {
            failure = failure.getCause();
        }
        return assertThat(failure);
    }
}
