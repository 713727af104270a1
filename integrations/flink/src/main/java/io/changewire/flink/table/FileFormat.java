package io.changewire.flink.table;

import io.changewire.flink.task.Task;
import java.io.IOException;
import java.io.Serial;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Reads whole files in any framing. A file is one split, since its changes are in order. After a restart Flink reads it
 * from the start, and passes over the rows that it had emitted.
 */
final class FileFormat implements BulkFormat<RowData, FileSourceSplit> {
    @Serial
    private static final long serialVersionUID = 1;

    private final ReadPlan plan;
    // One for all of a task's files, which it reads in turn, so that a second table in a later file is noticed.
    private transient @Nullable ChangelogReader changelog;

    FileFormat(ReadPlan plan) {
        this.plan = plan;
    }

    @Override
    public Reader<RowData> createReader(Configuration config, FileSourceSplit split) throws IOException {
        return new StreamFormatAdapter<>(new OneFile(split.path())).createReader(config, split);
    }

    @Override
    public Reader<RowData> restoreReader(Configuration config, FileSourceSplit split) throws IOException {
        return new StreamFormatAdapter<>(new OneFile(split.path())).restoreReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return plan.producedType();
    }

    /** Flink's adapter decompresses, batches and counts rows, but does not tell its format the path that errors need. */
    private final class OneFile extends SimpleStreamFormat<RowData> {
        @Serial
        private static final long serialVersionUID = 1;

        private final Path path;

        OneFile(Path path) {
            this.path = path;
        }

        @Override
        public StreamFormat.Reader<RowData> createReader(Configuration config, FSDataInputStream stream)
                throws IOException {
            Task task = Task.current();
            if (changelog == null) {
                changelog = new ChangelogReader(plan, task);
            }
            return new FileRows(path.getPath(), stream, plan.settings(), changelog, task);
        }

        @Override
        public TypeInformation<RowData> getProducedType() {
            return plan.producedType();
        }
    }
}
