package io.changewire.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.TableId;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives each table a name that is one file's name on any file system, and that no other table has on any. */
final class FileNames {
    /** File systems allow 255 bytes, and a name is followed by numbers and an extension. */
    private static final int MOST_BYTES = 200;

    /** What means nothing to a file system, to a reader's patterns or to a terminal. */
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}_ $-]");

    /** Windows takes these for devices, whatever follows a dot. */
    private static final Pattern DEVICE = Pattern.compile("(?is)(con|prn|aux|nul|com\\d|lpt\\d) *(\\..*)?");

    private static final HexFormat ESCAPE = HexFormat.of().withPrefix("%").withUpperCase();

    /** For each name, in the form that the laxest file system compares, the number of tables that wanted it. */
    private final Map<String, Integer> wanted = new HashMap<>();

    /** The start of the names of a new table's files. A tilde in a table's own name is escaped. */
    String claim(TableId table) {
        String name = spelled(table);
        int claim = wanted.merge(folded(name), 1, Integer::sum);
        return claim == 1 ? name : name + '~' + claim;
    }

    private static String spelled(TableId table) {
        StringBuilder name = new StringBuilder();
        int bytes = 0;
        for (String part : new String[] {table.database(), table.schema(), table.name()}) {
            for (int at = 0; at < part.length(); at = part.offsetByCodePoints(at, 1)) {
                String next = (at == 0 && !name.isEmpty() ? "." : "") + spelled(part.codePointAt(at));
                bytes += next.getBytes(UTF_8).length;
                if (bytes > MOST_BYTES) {
                    break;
                }
                name.append(next);
            }
        }
        if (DEVICE.matcher(name).matches()) {
            name.replace(0, 1, escaped(name.substring(0, 1)));
        }
        return name.isEmpty() ? "unnamed" : name.toString();
    }

    private static String spelled(int character) {
        String text = Character.toString(character);
        return PLAIN.matcher(text).matches() && canName(text) ? text : escaped(text);
    }

    /** In an ASCII locale Java can name no file with another character. */
    private static boolean canName(String text) {
        try {
            return Path.of(text).toString().equals(text);
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static String escaped(String text) {
        return ESCAPE.formatHex(text.getBytes(UTF_8));
    }

    private static String folded(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
    }
}
