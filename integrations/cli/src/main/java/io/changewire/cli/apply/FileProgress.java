package io.changewire.cli.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.jdbc.JdbcSink;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Gives one file's events offsets in the target, so that each is applied once, even if the file has grown since. Each
 * table has offsets of its own, since the next run can have other table filters.
 */
final class FileProgress {
    private static final int NO_PARTITION = -1;

    /** An offset is the message's number, and below it the event's among those of its table. */
    private static final int BITS_OF_EVENT = 28;

    private final JdbcSink sink;

    /** The names of the file's earlier versions that the job has read, and last that of the whole file. */
    private final List<String> versions;

    private final Map<TableId, Track> rows = new HashMap<>();
    private final Map<TableId, Track> statements = new HashMap<>();

    FileProgress(Path file, JdbcSink sink) {
        this.sink = sink;
        versions = FileVersions.of(
                file,
                sink.topics().stream().map(topic -> topic.split(" ", 2)[0]).collect(Collectors.toSet()));
    }

    /** Writes an event of the message with this number, unless the target has it. Tells whether it did. */
    boolean write(long message, ChangeEvent event) {
        if (event instanceof TransactionMark || event instanceof Heartbeat) {
            sink.write(event);
            return true;
        }
        // DDL on several tables can pass a filter that the rows of the table it names do not.
        boolean isRow = event instanceof RowChange;
        Track track = (isRow ? rows : statements)
                .computeIfAbsent(event.table(), table -> track(table, isRow ? "rows" : "statements"));
        track.offset = Math.max(track.offset + 1, message << BITS_OF_EVENT);
        if (track.offset < track.firstNew) {
            return false;
        }
        sink.write(track.name, NO_PARTITION, track.offset, List.of(event));
        return true;
    }

    private Track track(TableId table, String kind) {
        // The lengths tell a.b's table c from a's table b.c.
        String id = table.database().length() + " " + table.schema().length() + " " + table;
        String suffix = " " + kind + " " + UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
        long firstNew = versions.stream()
                .mapToLong(version ->
                        sink.nextOffset(version + suffix, NO_PARTITION).orElse(0))
                .max()
                .orElseThrow();
        return new Track(versions.get(versions.size() - 1) + suffix, firstNew);
    }

    private static final class Track {
        final String name;
        final long firstNew;
        long offset = -1;

        Track(String name, long firstNew) {
            this.name = name;
            this.firstNew = firstNew;
        }
    }
}
