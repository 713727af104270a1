package io.changewire.internal.mysql;

import static java.util.Locale.ROOT;

import java.text.Normalizer;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which texts MySQL's usual collations may take for equal, where a column's own collation is not known. */
public final class Collations {
    /** Letters that Unicode does not decompose, each followed by what the collations compare it as. */
    private static final Map<Character, String> BASE_LETTERS = Stream.of(
                    "ÆAE ÐD ĐD ĦH ŁL ØO ŒOE ẞSS ҐГ",
                    "ぁあ ぃい ぅう ぇえ ぉお っつ ゃや ゅゆ ょよ ゎわ ゕか ゖけ",
                    "\u05DA\u05DB \u05DD\u05DE \u05DF\u05E0 \u05E3\u05E4 \u05E5\u05E6", // Hebrew's final letters
                    "\u0640") // Arabic's tatweel, which only stretches a word
            .flatMap(pairs -> Stream.of(pairs.split(" ")))
            .collect(Collectors.toUnmodifiableMap(pair -> pair.charAt(0), pair -> pair.substring(1)));

    private static final int KATAKANA_AFTER_HIRAGANA = 'ァ' - 'ぁ';

    /** Some collations take ß for ss, and others for s. */
    private static final Pattern DOUBLE_S = Pattern.compile("SS+");

    private Collations() {}

    /**
     * The text without case, accents, forms of a letter or a digit, invisible characters, and spaces at its end. No one
     * collation ignores all of that, so texts with equal results can still differ in a database.
     */
    public static String loosest(String text) {
        StringBuilder loose = new StringBuilder(text.length());
        Normalizer.normalize(text, Normalizer.Form.NFKD)
                .toUpperCase(ROOT)
                .codePoints()
                .filter(character -> !isIgnored(character))
                .forEach(character -> appendBase(loose, character));
        return DOUBLE_S.matcher(loose).replaceAll("S").stripTrailing();
    }

    private static boolean isIgnored(int character) {
        return switch (Character.getType(character)) {
            case Character.NON_SPACING_MARK,
                    Character.COMBINING_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT,
                    Character.CONTROL -> true;
            default -> false;
        };
    }

    private static void appendBase(StringBuilder loose, int character) {
        if (Character.isDigit(character)) {
            loose.append(Character.digit(character, 10));
        } else if (Character.isSupplementaryCodePoint(character)) {
            // The older collations give all of these one weight, so that one emoji equals any other.
            loose.append('\uFFFD');
        } else {
            char letter =
                    (char) (character >= 'ァ' && character <= 'ヶ' ? character - KATAKANA_AFTER_HIRAGANA : character);
            loose.append(BASE_LETTERS.getOrDefault(letter, String.valueOf(letter)));
        }
    }
}
