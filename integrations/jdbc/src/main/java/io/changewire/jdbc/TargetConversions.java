package io.changewire.jdbc;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.jdbc.TargetType.Family;
import io.changewire.tables.TableColumn;
import io.changewire.tables.types.Rewrite;
import io.changewire.tables.types.Widening;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The changes of type after which the target surely holds what the source does. No event tells the converted values. */
final class TargetConversions {
    private static final Set<Kind> EXACT_NUMBERS = EnumSet.of(Kind.INT, Kind.LONG, Kind.BIG_INTEGER, Kind.DECIMAL);
    private static final Set<Kind> TEXTS = EnumSet.of(Kind.TEXT, Kind.JSON, Kind.UNTYPED);

    private TargetConversions() {}

    static boolean isSure(TableColumn before, TableColumn after) {
        ColumnType from = before.type();
        ColumnType to = after.type();
        // A BIT becomes text as bytes, and not as digits.
        boolean fromNumber =
                EXACT_NUMBERS.contains(from.kind()) && from.length().isEmpty();
        Rewrite rewrite = Rewrite.of(from, to);
        if (rewrite == Rewrite.LABELS || rewrite == Rewrite.UNKNOWN) {
            return false;
        }
        return after.holdsAllOf(before)
                || switch (to.kind()) {
                    case INT, LONG, BIG_INTEGER, DECIMAL ->
                        EXACT_NUMBERS.contains(from.kind()) || from.kind() == Kind.BOOLEAN || from.kind() == Kind.TEXT;
                    case FLOAT, DOUBLE ->
                        !to.declared().contains(",")
                                && (fromNumber || from.kind() == Kind.FLOAT || from.kind() == Kind.DOUBLE);
                    case TEXT ->
                        fromNumber
                                || TEXTS.contains(from.kind())
                                || from.kind() == Kind.ENUM
                                || from.kind() == Kind.SET
                                || from.kind() == Kind.DATE;
                    case JSON -> TEXTS.contains(from.kind());
                    case ENUM -> from.kind() == Kind.ENUM;
                    case DATE -> from.kind() == Kind.DATE || from.kind() == Kind.DATETIME;
                    // MySQL rounds the digits of a second that it drops, and MariaDB cuts them.
                    case DATETIME, TIMESTAMP, TIME ->
                        (from.kind() == to.kind()
                                        && from.scale().orElse(0) <= to.scale().orElse(0))
                                || (from.kind() == Kind.DATE && to.kind() == Kind.DATETIME);
                    case BINARY -> from.kind() == Kind.BINARY;
                    default -> false;
                };
    }

    /** The labels that an ENUM no longer has. A source without strict mode has emptied the rows that held them. */
    static List<String> lostLabels(TableColumn before, TableColumn after) {
        return after.type().kind() != Kind.ENUM
                ? List.of()
                : before.type().labels().stream()
                        .filter(label -> !after.type().labels().contains(label))
                        .toList();
    }

    /**
     * Conditions for the stored values that the column can no longer have. The source has rewritten them, or
     * replaced them if it has no strict mode, and the target's wider type would keep them.
     */
    static List<String> misfits(TableColumn before, TableColumn after, TargetColumn target, String quoted) {
        List<String> conditions = new ArrayList<>();
        if (before.type().nullable().orElse(true) && !after.type().nullable().orElse(true)) {
            conditions.add(quoted + " IS NULL");
        }
        MySqlType type = MySqlType.parse(after.type().declared());
        Family family = target.type().family();
        if (after.holdsAllOf(before)) {
            return conditions;
        }
        Rewrite rewrite = Rewrite.of(before.type(), after.type());
        if (family == Family.TEXT && after.type().kind() == Kind.TEXT) {
            after.type().length().ifPresent(length -> conditions.add("CHAR_LENGTH(" + quoted + ") > " + length));
            if (rewrite == Rewrite.TRIM) {
                conditions.add(quoted + " LIKE '% '");
            } else if (rewrite == Rewrite.UUID) {
                conditions.add(quoted + " NOT LIKE '________-____-____-____-____________' OR " + quoted + " <> LOWER("
                        + quoted + ")");
            }
        } else if (family == Family.BINARY && after.type().kind() == Kind.BINARY) {
            String size = "OCTET_LENGTH(" + quoted + ")";
            if (rewrite == Rewrite.PAD) {
                conditions.add(size + " <> " + type.paddedLength());
            } else {
                after.type().length().ifPresent(length -> conditions.add(size + " > " + length));
            }
        } else if (rewrite == Rewrite.TRIM || rewrite == Rewrite.PAD) {
            // The target's type does not show which values the source has changed.
            conditions.add(quoted + " IS NOT NULL");
        } else if (family == Family.INTEGER && type.family().isInteger()) {
            BigInteger end = BigInteger.TWO.pow(Widening.bits(after.type()));
            conditions.add(quoted + " >= " + end + " OR " + quoted + " < " + (type.isUnsigned() ? 0 : end.negate()));
        }
        return conditions;
    }
}
