package io.changewire.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.changewire.cli.terminal.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The folder of one export. Files are drafted in a hidden folder inside it, under names that no reader's pattern
 * matches, and get their names only when all of them are whole. A lock keeps a second export out, and tells a killed
 * run's drafts from those of a live one.
 */
final class ExportFolder implements Closeable {
    private static final String DRAFTS = ".changewire-drafts";

    /** A disk serves many waiting threads with one flush. */
    private static final int FORCING_THREADS = 16;

    private final Path folder;
    private final Path drafts;
    private final Path lockFile;
    /** The list of the names that a run has begun to give. */
    private final Path plan;

    private final FileChannel lock;
    /** Each draft and its name, in the order in which they will appear. */
    private final Map<Path, String> names = new LinkedHashMap<>();

    private int count;

    private ExportFolder(Path folder) throws IOException {
        this.folder = folder;
        drafts = Files.createDirectories(Files.createDirectories(folder).resolve(DRAFTS));
        if (Files.isSymbolicLink(drafts)) {
            throw Failure.badUsage(drafts + " is a link, and an export would empty it; remove it");
        }
        plan = drafts.resolve("names");
        lockFile = drafts.resolve("lock");
        lock = FileChannel.open(lockFile, CREATE, WRITE);
    }

    /** Creates the folder if it is missing. Fails with bad usage if it is not free for a new export. */
    static ExportFolder open(Path path) {
        try {
            ExportFolder folder = new ExportFolder(path);
            folder.claim();
            return folder;
        } catch (IOException e) {
            String reason = e instanceof FileAlreadyExistsException ? "it is not a folder" : Failure.reason(e);
            throw Failure.badUsage("cannot export to " + path + ": " + reason);
        }
    }

    private void claim() throws IOException {
        if (!tryLock()) {
            lock.close();
            throw Failure.badUsage("another export is writing to " + folder + "; name another folder");
        }
        undoUnfinishedNaming();
        // A reader's pattern would take in an earlier export's files too, and so count rows twice.
        for (Path file : list(folder)) {
            if (isOfAnExport(String.valueOf(file.getFileName()))) {
                close();
                throw Failure.badUsage(folder + " already holds " + file.getFileName()
                        + ", and no file is overwritten; name a new folder, or empty this one");
            }
        }
        deleteDrafts();
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private static boolean isOfAnExport(String name) {
        return name.equals(OtherEvents.FILE)
                || Stream.of(FileType.values()).anyMatch(type -> name.endsWith("." + type));
    }

    /** The path for a file that never appears. */
    synchronized Path newScratch() {
        return drafts.resolve(Integer.toString(++count));
    }

    /** Has {@link #publish} give a draft this name. */
    synchronized void name(Path draft, String name) {
        names.put(draft, name);
    }

    /** Makes all the named drafts appear, or none. */
    synchronized void publish() throws IOException {
        // Some file systems report a full disk only now, and a power cut must not leave a name without its bytes.
        Writers.forEach(names.keySet(), FORCING_THREADS, ExportFolder::force);
        Files.write(plan, names.values());
        List<Path> published = new ArrayList<>();
        try {
            for (Map.Entry<Path, String> draft : names.entrySet()) {
                published.add(Files.move(draft.getKey(), folder.resolve(draft.getValue())));
            }
        } catch (IOException e) {
            for (Path file : published) {
                Files.deleteIfExists(file);
            }
            throw e;
        }
    }

    private static void force(Path draft) throws IOException {
        try (FileChannel file = FileChannel.open(draft, WRITE)) {
            file.force(false);
        }
    }

    /** Takes back the files of a run that was killed while it named them. If its last file is there, they all are. */
    private void undoUnfinishedNaming() throws IOException {
        List<String> planned = Files.exists(plan)
                ? new String(Files.readAllBytes(plan), UTF_8).lines().toList()
                : List.of();
        if (!planned.isEmpty() && !Files.exists(folder.resolve(planned.get(planned.size() - 1)))) {
            Set<String> ours = Set.copyOf(planned);
            for (Path file : list(folder)) {
                if (ours.contains(String.valueOf(file.getFileName()))) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Removes what was not published. */
    @Override
    public synchronized void close() throws IOException {
        if (lock.isOpen()) {
            try (lock) {
                deleteDrafts();
                Files.delete(lockFile);
            }
            Files.delete(drafts);
        }
    }

    private void deleteDrafts() throws IOException {
        for (Path draft : list(drafts)) {
            if (!draft.equals(lockFile)) {
                Files.deleteIfExists(draft);
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
