package io.changewire.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The pages under {@code docs/}. */
public final class Manual {
    private static final Pattern SNIPPET = Pattern.compile("(?s)```(?:java|proto)\n(.*?)```");
    private static final Pattern SQL = Pattern.compile("(?s)```sql\n(.*?)```");

    private Manual() {}

    /**
     * The page's Java and protobuf snippets that no file under the given folders holds, white space apart.
     *
     * @param folders from the checkout's root
     */
    public static List<String> snippetsMissingFrom(String page, String... folders) throws IOException {
        return missing(SNIPPET, page, folders);
    }

    /** As {@link #snippetsMissingFrom}, for the page's SQL. */
    public static List<String> sqlMissingFrom(String page, String... folders) throws IOException {
        return missing(SQL, page, folders);
    }

    private static List<String> missing(Pattern kind, String page, String... folders) throws IOException {
        StringBuilder code = new StringBuilder();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(TestData.root().resolve(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    code.append(squeeze(Files.readString(file)));
                }
            }
        }
        List<String> snippets = kind.matcher(
                        Files.readString(TestData.root().resolve("docs").resolve(page)))
                .results()
                .map(snippet -> snippet.group(1))
                .toList();
        if (snippets.isEmpty()) {
            throw new AssertionError(page + " has no snippets");
        }
        return snippets.stream()
                .filter(snippet -> code.indexOf(squeeze(snippet)) < 0)
                .toList();
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }
}
