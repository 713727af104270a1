package io.changewire.cli.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.cli.terminal.Failure;
import io.changewire.jdbc.JdbcSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Gives one file's events offsets in the target, so that each is applied once. A file is known by its content. Each table
 * has offsets of its own, since the next run can have other table filters.
 */
final class FileProgress {
    private static final int NO_PARTITION = -1;
    /** An offset is the message's number, and below it the event's among those of its table. */
    private static final int BITS_OF_EVENT = 28;

    private final String digest;
    private final Map<TableId, Track> rows = new HashMap<>();
    private final Map<TableId, Track> statements = new HashMap<>();

    FileProgress(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            new DigestInputStream(in, sha).transferTo(OutputStream.nullOutputStream());
            digest = HexFormat.of().formatHex(sha.digest());
        } catch (IOException e) {
            throw Failure.badData("cannot read " + file + ": " + Failure.reason(e));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Writes an event of the message with this number, and tells whether the target lacked it. */
    boolean write(JdbcSink sink, long message, ChangeEvent event) {
        if (event instanceof TransactionMark || event instanceof Heartbeat) {
            sink.write(event);
            return true;
        }
        // DDL on several tables can pass a filter that the rows of the table it names do not.
        boolean isRow = event instanceof RowChange;
        Track track = (isRow ? rows : statements).computeIfAbsent(event.table(), table -> {
            String name = digest
                    + (isRow ? " rows " : " statements ")
                    + UUID.nameUUIDFromBytes(table.toString().getBytes(UTF_8));
            return new Track(name, sink.nextOffset(name, NO_PARTITION).orElse(0));
        });
        track.offset = Math.max(track.offset + 1, message << BITS_OF_EVENT);
        sink.write(track.name, NO_PARTITION, track.offset, List.of(event));
        return track.offset >= track.firstNew;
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
