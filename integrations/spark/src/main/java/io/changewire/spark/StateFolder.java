package io.changewire.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * A stream's files, as one micro-batch sees them. The folder of batch N holds {@code tables}, from which the next batch
 * starts, and an empty file for each of its steps that is done. A batch that Spark repeats starts from the same tables,
 * so it has the same steps.
 */
final class StateFolder {
    private static final String TABLES = "tables";

    // Only the last is needed. The others let a user take the checkpoint back by a few batches.
    private static final int KEPT_BATCHES = 10;

    private final FileSystem files;
    private final Path root;
    private final long batch;
    private final SortedSet<Long> batches = new TreeSet<>();
    private final Set<String> done = new HashSet<>();

    StateFolder(SparkSession spark, String folder, long batch) throws IOException {
        if (batch < 0) {
            throw new IllegalArgumentException("A batch's id must not be negative: " + batch);
        }
        root = new Path(folder);
        files = root.getFileSystem(spark.sessionState().newHadoopConf());
        this.batch = batch;
        files.mkdirs(root);
        for (FileStatus file : files.listStatus(root)) {
            if (file.getPath().getName().matches("\\d{1,18}")) {
                batches.add(Long.valueOf(file.getPath().getName()));
            }
        }
        if (!batches.isEmpty() && batches.last() > batch) {
            throw new IllegalStateException("The folder " + root + " is at batch " + batches.last() + ", and Spark at "
                    + batch + ". Give each query its own folder, and delete it together with the query's checkpoint");
        }
        if (batches.contains(batch)) {
            for (FileStatus file : files.listStatus(folderOf(batch))) {
                done.add(file.getPath().getName());
            }
        }
    }

    private Path folderOf(long number) {
        return new Path(root, Long.toString(number));
    }

    /** What the last batch before this one saved. */
    SavedTables read() throws IOException {
        SortedSet<Long> earlier = batches.headSet(batch);
        if (earlier.isEmpty()) {
            return SavedTables.none();
        }
        Path file = new Path(folderOf(earlier.last()), TABLES);
        try (InputStream in = files.open(file)) {
            return SavedTables.read(in);
        } catch (IOException e) {
            throw new IOException("Cannot read " + file + ", which holds the tables' structures", e);
        }
    }

    /** It needs no atomic rename: Spark repeats a batch that fails here, and that writes the file again. */
    void write(SavedTables tables) throws IOException {
        tables.write(files.create(new Path(folderOf(batch), TABLES), true));
        while (batches.size() > KEPT_BATCHES) {
            files.delete(folderOf(batches.first()), true);
            batches.remove(batches.first());
        }
    }

    boolean isDone(String step) {
        return done.contains(step);
    }

    Path markOf(String step) {
        return new Path(folderOf(batch), step);
    }

    void markDone(String step) {
        try {
            files.create(markOf(step), true).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
