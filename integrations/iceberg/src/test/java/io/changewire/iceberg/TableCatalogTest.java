package io.changewire.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import io.changewire.testkit.TestTable;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for real Iceberg tables, without a job. */
class TableCatalogTest {
    @TempDir
    Path folder;

    private IcebergTables tables() {
        return IcebergTables.in(new Warehouse(folder).loader());
    }

    private Table holding(String... columns) {
        return new TableCatalog(tables())
                .holding(TestTable.of("shop", "t", columns).schema());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int          | bigint          | long
            bigint       | int             | long
            float        | double          | double
            decimal(4,1) | decimal(9,1)    | decimal(9, 1)
            datetime     | datetime(6)     | timestamp
            timestamp    | timestamp(3)    | timestamptz
            varchar(3)   | text            | string
            time         | time(6)         | string
            decimal(50,2)| decimal(60,4)   | string
            """)
    void aColumnGetsATypeThatHoldsBoth(String first, String second, String expected) {
        holding("id int primary key", "c " + first);

        assertThat(holding("id int primary key", "c " + second).schema().findType("c"))
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int          | decimal(12,2) | from int to decimal(12, 2)
            decimal(6,2) | decimal(8,4)  | from decimal(6, 2) to decimal(8, 4)
            int          | varchar(20)   | from int to string
            date         | datetime      | from date to timestamp
            """)
    void aTypeThatIcebergCannotChangeStops(String first, String second, String problem) {
        holding("id int primary key", "c " + first);

        assertThatThrownBy(() -> holding("id int primary key", "c " + second))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll(problem, "new snapshot");
    }

    @Test
    void anotherKeyStops() {
        holding("id int primary key", "c int");

        assertThatThrownBy(() -> holding("id int", "c int primary key"))
                .hasMessageContaining("primary key from [id] to [c]");
    }

    @Test
    void aNameInAnotherCaseIsTheSameColumn() {
        holding("id int primary key", "Price int");

        assertThat(holding("ID int primary key", "price int").schema().columns())
                .hasSize(2);
    }

    @Test
    void twoSourceTablesCannotShareOneName() {
        TableCatalog catalog = new TableCatalog(tables().withNames(table -> TableIdentifier.of("lake", table.name())));
        catalog.holding(TestTable.of("eu", "t", "id int primary key").schema());

        assertThatThrownBy(() -> catalog.holding(
                        TestTable.of("us", "t", "id int primary key").schema()))
                .hasMessageContainingAll("us.t", "holds the rows of eu.t", "withNames");
    }

    @Test
    void aDotInADatabasesNameIsNotTakenForASchema() {
        TableCatalog catalog = new TableCatalog(tables());
        Function<TableId, RowSchema> schema = table -> RowSchema.builder(table)
                .column("id", ColumnType.Kind.INT)
                .key("id")
                .build();
        catalog.holding(schema.apply(new TableId("a", "b", "t")));

        assertThatThrownBy(() -> catalog.holding(schema.apply(TableId.of("a.b", "t"))))
                .hasMessageContaining("holds the rows of a.b.t");
    }

    @Test
    void aColumnThatWasDroppedFromTheIcebergTableAndComesBackStops() {
        holding("id int primary key", "c int").updateSchema().deleteColumn("c").commit();

        assertThatThrownBy(() -> holding("id int primary key", "c int")).hasMessageContaining("another column named c");
    }

    @Test
    void textColumnsAreStrings() {
        Table table = new TableCatalog(tables().withOptions(Map.of("text-columns", "t.born")))
                .holding(TestTable.of("shop", "t", "id int primary key", "born date")
                        .schema());

        assertThat(table.schema().findType("born")).isEqualTo(Types.StringType.get());
    }

    @Test
    void nanosecondsAreNotCut() {
        RowSchema schema = RowSchema.builder(TableId.of("shop", "t"))
                .column("at", ColumnType.Kind.DATETIME)
                .key("at")
                .build();
        Table table = new TableCatalog(tables()).holding(schema);
        RowImage row = RowImage.builder(schema)
                .set(0, LocalDateTime.of(2024, 1, 2, 3, 4, 5, 6))
                .build();

        assertThatThrownBy(() -> new Layout(TableIdentifier.of("t"), table.schema(), table.spec(), schema).put(row))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining("nanoseconds");
    }
}
