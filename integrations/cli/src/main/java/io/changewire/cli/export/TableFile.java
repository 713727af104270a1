package io.changewire.cli.export;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The draft of a file of rows. It takes batches as {@link Values#pack} makes them, on one thread at a time. */
final class TableFile {
    private final FileType type;
    private final Schema schema;
    private final BufferAllocator allocator;
    private final ExportFolder folder;
    private final Path draft;
    private final AppendedFile out;
    private final Spill nextGroup;

    /** The indexes of the columns that list a row's absent columns. */
    private final int[] absentLists;
    /** Those columns of the groups that are written. Only the input's end tells whether they are complete. */
    private final Spill writtenLists;

    private @Nullable AbsentNames lacking;
    /** Most of a run's thousands of tables need none until the end. */
    private @Nullable BatchWriter writer;

    TableFile(FileType type, Schema schema, int[] absentLists, BufferAllocator allocator, ExportFolder folder) {
        this.type = type;
        this.schema = schema;
        this.absentLists = absentLists;
        this.allocator = allocator;
        this.folder = folder;
        draft = folder.newScratch();
        out = new AppendedFile(draft);
        nextGroup = new Spill(folder.newScratch());
        writtenLists = new Spill(folder.newScratch());
    }

    Path path() {
        return draft;
    }

    /** Keeps batches on disk until their group is written. */
    void spill(List<byte[]> batches) throws IOException {
        nextGroup.add(batches);
    }

    /** Writes the spilled batches and these as one group. */
    void writeGroup(List<byte[]> batches) throws IOException {
        List<byte[]> lists = new ArrayList<>();
        try (out) {
            write(batches, batch -> lists.add(Values.pack(absentListsOf(batch))));
        }
        writtenLists.add(lists);
    }

    /** Has {@link #finish} mark these columns, which only the table's other files have, as absent in every row. */
    void lacks(List<String> columns) {
        lacking = columns.isEmpty() ? null : new AbsentNames(columns);
    }

    /** Writes the last group and the footer. If groups were written before {@link #lacks} added names, it rewrites the file. */
    void finish(List<byte[]> batches) throws IOException {
        AbsentNames names = lacking;
        BatchWriter started = writer;
        try (out) {
            if (names == null) {
                write(batches, batch -> {}).finish();
            } else if (started == null) {
                write(batches, batch -> addTo(batch, names)).finish();
            } else {
                writeGroup(batches);
                started.finish();
            }
        }
        if (names != null && started != null) {
            addToWrittenLists(started, names);
        }
        writer = null;
    }

    private BatchWriter write(List<byte[]> batches, Work<List<Values>> beforeEach) throws IOException {
        BatchWriter file = writer == null ? type.newWriter(schema, allocator, out) : writer;
        writer = file;
        Work<byte[]> writeBatch = packed -> {
            List<Values> batch = Values.unpack(schema.getFields(), packed);
            beforeEach.perform(batch);
            file.write(batch);
        };
        nextGroup.drainTo(spilled -> spilled.forEach(writeBatch));
        batches.forEach(writeBatch);
        file.endGroup();
        return file;
    }

    private void addTo(List<Values> batch, AbsentNames names) {
        for (int column : absentLists) {
            batch.set(column, names.addTo(batch.get(column)));
        }
    }

    private void addToWrittenLists(BatchWriter finished, AbsentNames names) throws IOException {
        List<Field> fields = absentListsOf(schema.getFields());
        Path amended = folder.newScratch();
        try (OutputStream copy = new AppendedFile(amended)) {
            writtenLists.drainTo(lists -> finished.copy(
                    draft,
                    lists.map(packed -> Values.unpack(fields, packed).stream()
                                    .map(names::addTo)
                                    .toList())
                            .iterator(),
                    copy));
        }
        Files.move(amended, draft, REPLACE_EXISTING);
    }

    private <T> List<T> absentListsOf(List<T> columns) {
        return IntStream.of(absentLists).mapToObj(columns::get).toList();
    }
}
