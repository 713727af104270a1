package io.changewire.tables.types;

import static java.util.Locale.ROOT;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.mysql.MySqlType.Family;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.List;
import java.util.regex.Pattern;

/** What the database does to a value that fits a column's new type, and that it still does not leave as it was. */
public enum Rewrite {
    NONE,
    /** A CHAR drops the spaces at a text's end. */
    TRIM,
    /** A BINARY fills a value up to its length. */
    PAD,
    /** A UUID has dashes, and is in lower case. */
    UUID,
    /** The labels of an ENUM or a SET are in another case or order. */
    LABELS,
    /** The result is in the database's own style. */
    UNKNOWN;

    /** Types that are read as text, and whose values the database spells in its own way. */
    private static final Pattern OWN_SPELLING = Pattern.compile("uuid|inet[46]?|cidr|macaddr8?|bpchar.*");

    public static Rewrite of(ColumnType from, ColumnType to) {
        String was = from.declared().toLowerCase(ROOT);
        String is = to.declared().toLowerCase(ROOT);
        if (!is.isEmpty() && is.equals(was) && from.labels().equals(to.labels())) {
            return NONE;
        }
        boolean hasLeadingZeros = was.contains("zerofill");
        Family family = MySqlType.parse(is).family();
        return switch (to.kind()) {
            case TEXT -> {
                if (hasLeadingZeros || OWN_SPELLING.matcher(is).matches()) {
                    yield is.equals("uuid") ? UUID : UNKNOWN;
                }
                yield family == Family.CHAR && mayEndInSpace(from) ? TRIM : NONE;
            }
            case BINARY ->
                hasLeadingZeros || OWN_SPELLING.matcher(was).matches() ? UNKNOWN : family == Family.BINARY ? PAD : NONE;
            case ENUM, SET -> changesLabels(from, to) ? LABELS : NONE;
            default -> NONE;
        };
    }

    private static boolean mayEndInSpace(ColumnType type) {
        return switch (type.kind()) {
            case TEXT, JSON, UNTYPED -> MySqlType.parse(type.declared()).family() != Family.CHAR;
            default -> false;
        };
    }

    private static boolean changesLabels(ColumnType from, ColumnType to) {
        List<String> kept = from.labels().stream().filter(to.labels()::contains).toList();
        return to.kind() == Kind.SET
                ? !to.labels().stream().filter(kept::contains).toList().equals(kept)
                : from.labels().stream()
                        .anyMatch(label ->
                                !kept.contains(label) && to.labels().stream().anyMatch(label::equalsIgnoreCase));
    }

    /**
     * Whether a column may have become its table's AUTO_INCREMENT, which gives a row that holds 0 the next number. A
     * structure does not record AUTO_INCREMENT, but such a column's default is no longer known, and it cannot be NULL.
     */
    public static boolean renumbersZero(TableColumn before, TableColumn after, TableStructure table) {
        return table.declared()
                && before.defaultKnown()
                && !after.defaultKnown()
                && !after.type().nullable().orElse(false)
                && Widening.isInteger(after.type());
    }
}
