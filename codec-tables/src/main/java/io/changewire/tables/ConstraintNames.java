package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.tables.ddl.DeclaredKey;
import io.changewire.tables.ddl.ForeignKeyEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Follows the names of one table's foreign keys, by which DDL drops them. The server names those that DDL did not. */
final class ConstraintNames {
    private static final String GENERATED = "_ibfk_";

    private ConstraintNames() {}

    /** The highest number in the names that the server has generated for a table's foreign keys. */
    static int lastNumber(List<DeclaredKey> keys, TableId table) {
        return keys.stream()
                .map(key -> numberIn(key.name(), table))
                .filter(number -> number.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(0);
    }

    private static String numberIn(String name, TableId table) {
        String prefix = table.name() + GENERATED;
        return name.regionMatches(true, 0, prefix, 0, prefix.length()) ? name.substring(prefix.length()) : "";
    }

    /** {@code knowsAll} tells whether the fold has seen every foreign key of the table declared. */
    static List<DeclaredKey> without(List<DeclaredKey> before, ForeignKeyEdits edits, TableId table, boolean knowsAll) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(edits.dropped());
        names.addAll(edits.droppedIfAny());
        List<DeclaredKey> keys = new ArrayList<>(before);
        // Newer MariaDB generates the bare number as the name.
        keys.removeIf(key -> names.remove(key.name())
                || (!key.isNamed()
                        && edits.dropped().contains(numberIn(key.name(), table))
                        && names.remove(numberIn(key.name(), table))));
        if (edits.dropped().stream().anyMatch(names::contains)) {
            if (knowsAll && keys.stream().filter(key -> !key.isNamed()).count() == 1) {
                keys.removeIf(key -> !key.isNamed());
            }
            keys.replaceAll(
                    key -> key.isNamed() ? key : key.doubted("it has no name, and DDL has dropped one that may be it"));
        }
        return keys;
    }

    /** {@code lastNumber} is as {@link #lastNumber} gave it before the statement, or negative if that is not known. */
    static List<DeclaredKey> with(List<DeclaredKey> before, List<DeclaredKey> added, TableId table, int lastNumber) {
        List<DeclaredKey> keys = new ArrayList<>(before);
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        keys.forEach(key -> names.add(key.name()));
        int number = lastNumber;
        for (DeclaredKey key : added) {
            String name = key.name().isEmpty() && lastNumber >= 0 ? table.name() + GENERATED + ++number : key.name();
            // Only IF NOT EXISTS gets a name past the server twice.
            if (name.isEmpty() || names.add(name)) {
                keys.add(key.named(name));
            }
        }
        return keys;
    }

    /** A generated name follows its table's. */
    static DeclaredKey moved(DeclaredKey key, TableId from, TableId to) {
        String number = numberIn(key.name(), from);
        return number.isEmpty() ? key : key.named(to.name() + GENERATED + number);
    }
}
