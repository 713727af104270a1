package io.changewire.internal.error;

import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.internal.table.Producers;

/** Words that errors share. Names that came from a message are kept harmless in them. */
public final class Messages {
    private static final int MAX_LENGTH = 2000;

    private Messages() {}

    public static String column(TableId table, String column) {
        return printable(table.equals(TableId.UNKNOWN) ? column : table + "." + column);
    }

    /** Only a row of a database with schemas, as PostgreSQL is, can have had its fillers taken for absent columns. */
    public static String whyAbsent(RowSchema schema) {
        String reason = "the database did not log it for this change; test isPresent first";
        return Producers.isMySql(schema.table())
                ? reason
                : reason + ". Debezium fills the unlogged columns of a PostgreSQL delete with values that look real:"
                        + " if the column is part of the key, name the key in the option table-keys; if the table has"
                        + " REPLICA IDENTITY FULL, name it in the option full-row-tables";
    }

    public static UnavailableException repeatedTime(String subject) {
        return new UnavailableException(
                subject + " lies in an hour that the clocks of its zone repeat, so it could be either of two instants;"
                        + " set the option repeated-times to earlier or later, or read it as text or as a wall-clock time",
                null);
    }

    /** The text at a bounded length, without characters that could forge a log line or drive a terminal. */
    public static String printable(String text) {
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

    /**
     * The error for a JSON library that takes one of the model's classes for a bean. A getter throws it, because an
     * annotation would be lost on a Jackson that is relocated, as the bundles' and Flink's are.
     */
    public static UnsupportedOperationException notABean(String className) {
        return new UnsupportedOperationException("A " + className + " is not a bean, so its values would be lost;"
                + " register the module io.changewire.json.ChangewireModule of codec-json with Jackson 2, as"
                + " findAndRegisterModules() does, or with any other library call io.changewire.json.EventJson.toJson");
    }
}
