package io.changewire.cli.apply;

import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Names a file by its length and two checksums, which are much quicker than a digest. */
final class FileVersions {
    private static final Pattern NAME = Pattern.compile("file-(\\d{1,18})-\\p{XDigit}+-\\p{XDigit}+");

    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private final byte[] buffer = new byte[1 << 16];
    private long length;

    private FileVersions() {}

    /** Those of the known names that the file had before it grew, and last its name now. */
    static List<String> of(Path file, Set<String> known) {
        Set<Long> lengths = new TreeSet<>();
        known.stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .forEach(name -> lengths.add(Long.valueOf(name.group(1))));
        FileVersions reader = new FileVersions();
        try (InputStream in = Files.newInputStream(file)) {
            List<String> versions = new ArrayList<>();
            for (long length : lengths) {
                versions.add(reader.nameAt(in, length));
            }
            versions.retainAll(known);
            versions.add(reader.nameAt(in, Long.MAX_VALUE));
            return versions.stream().distinct().toList();
        } catch (IOException e) {
            throw Failure.badData("cannot read " + file + ": " + Failure.reason(e));
        }
    }

    /** Reads on to a length, or to the end. */
    private String nameAt(InputStream in, long end) throws IOException {
        int count;
        while (length < end && (count = in.read(buffer, 0, (int) Math.min(buffer.length, end - length))) >= 0) {
            first.update(buffer, 0, count);
            second.update(buffer, 0, count);
            length += count;
        }
        return "file-" + length + "-" + Long.toHexString(first.getValue()) + "-" + Long.toHexString(second.getValue());
    }
}
