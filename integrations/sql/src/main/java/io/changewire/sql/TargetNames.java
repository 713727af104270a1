package io.changewire.sql;

import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of source tables and their columns in a lakehouse's catalog. */
public final class TargetNames {
    /** The property of a target table that holds {@link #source}. */
    public static final String SOURCE = "changewire.source";

    // Engines split a name at its dots, and catalogs make folders of its parts.
    private static final Pattern UNSAFE = Pattern.compile("[./\\\\:\\p{Cntrl}]");

    private TargetNames() {}

    /** One part of a target's name: those of these names that are not empty, with underscores for what is unsafe. */
    public static String safe(String... names) {
        return UNSAFE.matcher(Stream.of(names).filter(name -> !name.isEmpty()).collect(Collectors.joining("_")))
                .replaceAll("_");
    }

    /** A text that no other table has. Unlike {@link TableId#toString()}, it quotes a name that holds a dot. */
    public static String source(TableId table) {
        return Stream.of(table.database(), table.schema(), table.name())
                .filter(part -> !part.isEmpty())
                .map(part -> part.contains(".") || part.contains("`") ? SqlWords.quote(part) : part)
                .collect(Collectors.joining("."));
    }

    /** The first of these names that differs from an earlier one only in case. */
    public static Optional<String> caseTwin(List<String> names) {
        Set<String> taken = new HashSet<>();
        return names.stream()
                .filter(name -> !taken.add(name.toLowerCase(Locale.ROOT)))
                .findFirst();
    }
}
