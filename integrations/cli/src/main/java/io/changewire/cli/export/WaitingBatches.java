package io.changewire.cli.export;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes batches to their files. They wait until they fill a row group: in memory, or on disk when memory is short.
 * Writing them early would make tiny row groups, whose entries in the footer fill the memory instead.
 */
final class WaitingBatches implements AutoCloseable {
    private static final long GROUP_BYTES = 16L << 20;
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long MOST_MEMORY = Math.min(HEAP / 8, 256L << 20);

    private final Writers writer = new Writers(1);
    private final Map<TableFile, Group> nextGroups = new HashMap<>();
    private long memory;

    /** Takes a packed batch. It can throw the failure to write an earlier one. */
    void add(TableFile file, byte[] batch) {
        Group group = nextGroups.computeIfAbsent(file, Group::new);
        group.inMemory.add(batch);
        group.memory += batch.length;
        group.bytes += batch.length;
        memory += batch.length;
        if (group.bytes >= GROUP_BYTES) {
            nextGroups.remove(file);
            release(group, file::writeGroup);
        } else if (memory > MOST_MEMORY) {
            spillTheLargest();
        }
    }

    private void spillTheLargest() {
        List<Group> groups = new ArrayList<>(nextGroups.values());
        groups.sort(Comparator.comparingLong(group -> -group.memory));
        for (int next = 0; memory > MOST_MEMORY / 2; next++) {
            release(groups.get(next), groups.get(next).file::spill);
        }
    }

    private void release(Group group, Work<List<byte[]>> work) {
        List<byte[]> batches = group.inMemory;
        long bytes = group.memory;
        group.inMemory = new ArrayList<>();
        group.memory = 0;
        memory -= bytes;
        writer.submit(batches, bytes, work);
    }

    /** Completes the files, side by side if the heap has room for a row group of each. */
    void finish(Collection<TableFile> files) {
        writer.await();
        long affordable = Math.max(HEAP / (8 * GROUP_BYTES), 1);
        Writers.forEach(files, (int) Math.min(Runtime.getRuntime().availableProcessors(), affordable), file -> {
            Group last = nextGroups.get(file);
            file.finish(last == null ? List.of() : last.inMemory);
        });
    }

    @Override
    public void close() {
        nextGroups.clear();
        writer.close();
    }

    /** The batches of a file's next row group. */
    private static final class Group {
        final TableFile file;
        List<byte[]> inMemory = new ArrayList<>();
        long memory;
        /** With those on disk. */
        long bytes;

        Group(TableFile file) {
            this.file = file;
        }
    }
}
