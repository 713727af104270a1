package io.changewire;

/** Keeps names that came from a message harmless in an error's text. */
final class Messages {
    private static final int MAX_LENGTH = 2000;

    private Messages() {}

    static String column(TableId table, String column) {
        return printable(table.equals(TableId.UNKNOWN) ? column : table + "." + column);
    }

    /** The text at a bounded length, without characters that could forge a log line or drive a terminal. */
    static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints().limit(MAX_LENGTH).forEach(c -> {
            int type = Character.getType(c);
            boolean unsafe = type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR;
            safe.append(unsafe ? "\\u%04X".formatted(c) : Character.toString(c));
        });
        return text.codePointCount(0, text.length()) > MAX_LENGTH ? safe + "..." : safe.toString();
    }
}
