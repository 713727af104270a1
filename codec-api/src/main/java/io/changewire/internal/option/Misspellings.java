package io.changewire.internal.option;

import java.util.Locale;

/** Tells a slip of the keyboard from another name. */
public final class Misspellings {
    /** Many shorter names differ by one letter, as date and rate do. */
    private static final int SHORTEST_WITH_A_WRONG_LETTER = 5;

    private Misspellings() {}

    /** Whether two names differ, but only in separators, in one letter, or in the order of two letters. */
    public static boolean areAlike(String written, String actual) {
        String one = letters(written);
        String other = letters(actual);
        if (one.equals(other)) {
            return !written.equalsIgnoreCase(actual);
        }
        return one.length() >= other.length() ? haveOneSlip(one, other) : haveOneSlip(other, one);
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
    }

    private static boolean haveOneSlip(String longer, String shorter) {
        int at = 0;
        while (at < shorter.length() && longer.charAt(at) == shorter.charAt(at)) {
            at++;
        }
        // A digit or a last letter tells siblings apart, such as phone2 and shard_b.
        if (Character.isDigit(longer.charAt(at))) {
            return false;
        }
        boolean isLong = longer.length() >= SHORTEST_WITH_A_WRONG_LETTER;
        String rest = longer.substring(at + 1);
        if (longer.length() > shorter.length()) {
            return isLong && rest.equals(shorter.substring(at));
        }
        return !rest.isEmpty()
                && ((isLong && rest.equals(shorter.substring(at + 1)))
                        || shorter.substring(at).equals("" + rest.charAt(0) + longer.charAt(at) + rest.substring(1)));
    }
}
