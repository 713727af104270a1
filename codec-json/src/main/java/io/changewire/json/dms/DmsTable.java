package io.changewire.json.dms;

import io.changewire.DecodeException;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Table;
import io.changewire.json.table.JsonTable;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A shape's columns, apart from those in which DMS's rule {@code add-before-image-columns} puts the old values. */
final class DmsTable implements Table {
    static final Option<String> PREFIX = Option.text(
                    "before-image-prefix",
                    "The column-prefix of the rule add-before-image-columns. If it and the suffix are empty, every column is the row's own.")
            .withDefault("BI_");
    static final Option<String> SUFFIX =
            Option.text("before-image-suffix", "The column-suffix of the rule add-before-image-columns.");

    private static final int MOST_TWINS_TRIED = 16;

    final JsonTable columns;

    private final String prefix;
    private final String suffix;
    private final boolean hasOldColumns;
    // For each of the table's columns, the scanned column of its new value, and that of its old one or -1.
    private final int[] newValues;
    private final int[] oldValues;
    private final @Nullable String unpaired;
    private final @Nullable String unknownOld;

    DmsTable(JsonTable.Context context, Definition definition, JsonTable.Typing typing, Options options) {
        prefix = options.get(PREFIX);
        suffix = options.find(SUFFIX).orElse("");
        List<String> scanned = definition.columns();
        Map<String, Integer> indexes = new HashMap<>();
        scanned.forEach(name -> indexes.put(name, indexes.size()));
        List<String> own = scanned.stream().filter(name -> !isOld(name)).toList();
        hasOldColumns = own.size() < scanned.size();
        newValues =
                own.stream().mapToInt(name -> indexes.getOrDefault(name, -1)).toArray();
        oldValues = own.stream()
                .mapToInt(name -> indexes.getOrDefault(prefix + name + suffix, -1))
                .toArray();
        unpaired = scanned.stream()
                .filter(name -> isOld(name) && (isOld(stem(name)) || !indexes.containsKey(stem(name))))
                .findFirst()
                .orElse(null);
        unknownOld = (prefix + suffix).isEmpty() ? null : findTwin(own);
        columns = new JsonTable(context, definition, own, typing);
    }

    /**
     * A column of an old row whose prefix or suffix is not the one given, or null. The rule can copy every column, and a
     * table's own columns hardly ever come in such pairs, as id and old_id with name and old_name do.
     */
    private static @Nullable String findTwin(List<String> names) {
        if (names.size() < 4 || names.size() % 2 != 0) {
            return null;
        }
        Set<String> all = new HashSet<>(names);
        String shortest = Collections.min(names, Comparator.comparingInt(String::length));
        return names.stream()
                .filter(name -> name.length() > shortest.length() && name.contains(shortest))
                .sorted(Comparator.comparingInt(String::length))
                .limit(MOST_TWINS_TRIED)
                .filter(twin -> {
                    String start = twin.substring(0, twin.indexOf(shortest));
                    String end = twin.substring(start.length() + shortest.length());
                    return 2
                                    * names.stream()
                                            .filter(name -> all.contains(start + name + end))
                                            .count()
                            == names.size();
                })
                .findFirst()
                .orElse(null);
    }

    private boolean isOld(String name) {
        int added = prefix.length() + suffix.length();
        return added > 0 && name.length() > added && name.startsWith(prefix) && name.endsWith(suffix);
    }

    private String stem(String name) {
        return name.substring(prefix.length(), name.length() - suffix.length());
    }

    /** Refuses an update that seems to hold its old row under names that the options do not give. */
    void checkHasNoOldRow(TableId table) {
        if (unknownOld != null) {
            throw inDoubt(table, unknownOld, "has another prefix or suffix than the options give");
        }
    }

    /** A scanned row as one of the table. */
    Row own(Row scanned) {
        return hasOldColumns ? scanned.select(newValues) : scanned;
    }

    /** The old values among a scanned row's columns, if it has such columns. */
    @Nullable
    Row old(Row scanned, TableId table, boolean isInsert) {
        if (!hasOldColumns) {
            return null;
        }
        if (unpaired != null) {
            throw inDoubt(table, unpaired, "the row has no column for it to be the old value of")
                    .advise("if DMS left that column out, set the endpoint's IncludeNullAndEmpty to true");
        }
        for (int column = 0; isInsert && column < oldValues.length; column++) {
            if (oldValues[column] >= 0 && scanned.hasValue(oldValues[column])) {
                throw inDoubt(
                        table, columns.definition().columns().get(oldValues[column]), "an insert gives it a value");
            }
        }
        return scanned.select(oldValues);
    }

    private static DecodeException inDoubt(TableId table, String column, String but) {
        return new DecodeException("the column is named like one of a DMS before-image, but " + but)
                .advise("set " + PREFIX.key() + " and " + SUFFIX.key()
                        + " as the task has them, or the prefix to nothing if the column is the table's own")
                .in(table, column);
    }
}
