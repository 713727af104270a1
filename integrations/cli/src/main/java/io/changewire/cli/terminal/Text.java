package io.changewire.cli.terminal;

import io.changewire.TableId;
import java.util.HexFormat;
import java.util.Locale;
import org.jline.utils.WCWidth;

/** Text for a person at a terminal. */
public final class Text {
    private Text() {}

    /** The text with escapes for whatever would move the cursor, drive the terminal, or hide or reorder text. */
    public static String printable(String text) {
        return printable(text, Integer.MAX_VALUE);
    }

    /** As {@link #printable(String)}, but cut with an ellipsis to at most {@code maxWidth} columns. */
    static String printable(String text, int maxWidth) {
        StringBuilder shown = new StringBuilder();
        int width = 0;
        int beforeEllipsis = 0;
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            if (isUnsafe(character)) {
                String escape = escape(character);
                shown.append(escape);
                width += escape.length();
            } else {
                shown.appendCodePoint(character);
                width += WCWidth.wcwidth(character);
            }
            if (width > maxWidth) {
                return shown.substring(0, beforeEllipsis) + '…';
            }
            if (width < maxWidth) {
                beforeEllipsis = shown.length();
            }
        }
        return shown.toString();
    }

    /** The number of columns that the text takes; -1 if that is more than {@code maxWidth}, or if it needs an escape. */
    static int width(String text, int maxWidth) {
        int width = 0;
        for (int at = 0; at < text.length() && width <= maxWidth; at++) {
            char unit = text.charAt(at);
            if (unit >= ' ' && unit <= '~') {
                width++;
                continue;
            }
            int character = text.codePointAt(at);
            if (isUnsafe(character)) {
                return -1;
            }
            width += WCWidth.wcwidth(character);
            at += Character.charCount(character) - 1;
        }
        return width <= maxWidth ? width : -1;
    }

    private static boolean isUnsafe(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> true;
            default -> false;
        };
    }

    private static String escape(int character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> {
                HexFormat hex = HexFormat.of().withUpperCase();
                yield Character.isBmpCodePoint(character)
                        ? "\\u" + hex.toHexDigits((char) character)
                        : "\\U" + hex.toHexDigits(character);
            }
        };
    }

    /** A number with commas between its thousands. */
    public static String number(long number) {
        return number < 1000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as {@code 1 message} or {@code 1,200 messages}. */
    public static String count(long count, String noun) {
        return number(count) + ' ' + noun + (count == 1 ? "" : "s");
    }

    /** A constant in lower case, with hyphens. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String name(TableId table) {
        return table.equals(TableId.UNKNOWN) ? "(unnamed table)" : table.toString();
    }
}
