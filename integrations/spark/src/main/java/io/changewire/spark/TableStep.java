package io.changewire.spark;

import io.changewire.TableId;
import io.changewire.tables.NetChange;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableStructure;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One thing that a batch did to one table: a change of its structure, or the net changes of its rows. */
public final class TableStep {
    private final SparkSession spark;
    private final GroupFold.Outline outline;
    private final Supplier<JavaRDD<byte[]>> blocks;
    private final @Nullable StateFolder folder;
    private final String mark;
    private volatile boolean isDone;

    TableStep(
            SparkSession spark,
            GroupFold.Outline outline,
            Supplier<JavaRDD<byte[]>> blocks,
            @Nullable StateFolder folder,
            String mark) {
        this.spark = spark;
        this.outline = outline;
        this.blocks = blocks;
        this.folder = folder;
        this.mark = mark;
    }

    /** The table, under the name that it has before this step. */
    public TableId table() {
        return outline.table();
    }

    /**
     * What the step does, as a word that any language can compare: {@code rows}, or the name of the {@link TableChange}
     * with hyphens, such as {@code create-table} or {@code add-column}.
     */
    public String kind() {
        TableChange change = change();
        return change == null
                ? "rows"
                : change.getClass()
                        .getSimpleName()
                        .replaceAll("(?<=.)\\p{Lu}", "-$0")
                        .toLowerCase(Locale.ROOT);
    }

    /** The change of structure, or null if this is a step of rows. */
    public @Nullable TableChange change() {
        Step.Restructure restructure = outline.restructure();
        return restructure == null ? null : restructure.change();
    }

    /** The table's columns after this step, all nullable. It has none if the table is gone, or no event told them. */
    public StructType schema() {
        TableStructure structure = outline.structure();
        return structure == null ? new StructType() : SparkTypes.of(structure);
    }

    /** The names of the key's columns after this step. It is empty if the table has no key, or no event told it. */
    public List<String> key() {
        TableStructure structure = outline.structure();
        return structure == null ? List.of() : structure.key();
    }

    /**
     * The net changes, which are none for a change of structure. No key occurs twice, so one MERGE can apply them.
     *
     * <ul>
     *   <li>{@code op} is {@code put}, {@code merge}, {@code move} or {@code delete}, as {@link NetChange.Kind} defines them.
     *   <li>{@code key} is a struct of the key that the stored row has. For a move, that is the old key.
     *   <li>{@code row} is a struct of {@link #schema()}, and NULL for a delete.
     *   <li>{@code absent} names the columns that no event told. They are NULL in {@code row}, and must not be written.
     * </ul>
     *
     * <p>A table without a key has the column {@code copies} in place of {@code key}, and its ops are {@code add} and
     * {@code remove}.
     */
    public Dataset<Row> rows() {
        return StepRelation.rowsOf(
                spark,
                blocks.get(),
                NetRows.typeOf(schema(), key()),
                outline.tally().bytes());
    }

    /** The number of {@link #rows()}. It starts no job. */
    public long count() {
        return outline.tally().count();
    }

    /**
     * Whether each of {@link #rows()} is a {@code delete}, or a {@code put} of every column. If so, a MERGE needs only
     * those two cases.
     */
    public boolean isWhole() {
        return EnumSet.of(NetChange.Kind.PUT, NetChange.Kind.DELETE)
                        .containsAll(outline.tally().kinds())
                && outline.tally().absent().isEmpty();
    }

    /** Records that the step was applied, so that it is left out if Spark repeats this micro-batch. */
    public void markDone() {
        if (folder != null) {
            folder.markDone(mark);
        }
        isDone = true;
    }

    boolean isDone() {
        return isDone;
    }

    GroupFold.Outline outline() {
        return outline;
    }

    /** How a user who has applied this step by hand goes on. */
    String howToPass() {
        return folder == null
                ? "go on from the messages after it"
                : "create the empty file " + folder.markOf(mark) + " and start the job again";
    }

    @Override
    public String toString() {
        return kind() + " " + table();
    }
}
