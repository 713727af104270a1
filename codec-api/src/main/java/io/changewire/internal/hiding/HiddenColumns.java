package io.changewire.internal.hiding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.Column;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.internal.error.Messages;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;

/** The options {@code exclude-columns}, {@code hash-columns} and {@code hash-key}. Safe to share between threads. */
public final class HiddenColumns {
    public static final Option<List<ColumnName>> EXCLUDE =
            ColumnName.option("exclude-columns", "The columns to take out of every event.");

    public static final Option<List<ColumnName>> HASH = ColumnName.option(
            "hash-columns", "The columns whose values become the 64 hex digits of their HMAC-SHA-256 under hash-key.");

    public static final Option<SecretKeySpec> KEY = Option.of(
                    "hash-key",
                    "text that is not empty",
                    text -> new SecretKeySpec(text.getBytes(UTF_8), ValueHasher.ALGORITHM),
                    "The key of the hashes in hash-columns. Use a long random one, and keep it.")
            .asSecret();

    private final List<ColumnName> excluded;
    private final List<ColumnName> hashed;
    private final Set<ColumnName> reported = ConcurrentHashMap.newKeySet();

    public HiddenColumns(Options options) {
        excluded = options.find(EXCLUDE).orElse(List.of());
        hashed = options.find(HASH).orElse(List.of());
    }

    /** Throws an {@link IllegalArgumentException} if the options make no sense together. */
    public static void check(Options options) {
        if (options.find(HASH).isPresent() && options.find(KEY).isEmpty()) {
            throw new IllegalArgumentException("Option hash-columns needs the secret option hash-key: without a key,"
                    + " anyone could find a value by hashing guesses");
        }
    }

    /** Whether the options hide a column. */
    public static boolean areIn(Options options) {
        return options.find(EXCLUDE).isPresent() || options.find(HASH).isPresent();
    }

    boolean excludes(TableId table, String column) {
        return excluded.stream().anyMatch(name -> name.matches(table, column));
    }

    boolean hashes(TableId table, String column) {
        return hashed.stream().anyMatch(name -> name.matches(table, column));
    }

    boolean hides(TableId table, String column) {
        return excludes(table, column) || hashes(table, column);
    }

    /** Throws if a name that matches none of these columns nearly matches one that would be shown. */
    void checkSpelling(RowSchema schema) {
        TableId table = schema.table();
        for (ColumnName name : names().filter(it -> !isIn(schema, it)).toList()) {
            for (Column column : schema.columns()) {
                if (name.nearlyMatches(table, column.name()) && !hides(table, column.name())) {
                    throw leak(
                            name + " looks like a misspelling of " + Messages.column(table, column.name()),
                            "correct it in exclude-columns or hash-columns; if it is right, put its last part between backticks");
                }
            }
        }
    }

    /** No {@code DecodeException}: the message is good, and a reader that skips bad ones would go on. */
    static UnavailableException leak(String cause, String cure) {
        return new UnavailableException("A hidden value could be shown: " + cause + "; " + cure, null);
    }

    private static boolean isIn(RowSchema schema, ColumnName name) {
        return schema.columns().stream().anyMatch(column -> name.matches(schema.table(), column.name()));
    }

    Stream<ColumnName> names() {
        return Stream.concat(excluded.stream(), hashed.stream());
    }

    /** Warns once of each name that its table lacks. That is no error, since an ALTER can add or drop the column. */
    void reportMissingFrom(RowSchema schema) {
        TableId table = schema.table();
        for (ColumnName name : names().filter(it -> it.namesTable(table)).toList()) {
            if (!isIn(schema, name) && reported.add(name)) {
                System.getLogger("io.changewire")
                        .log(
                                System.Logger.Level.WARNING,
                                Messages.printable("A row of " + table + " has no column " + name
                                        + " to hide; unless it is added later,"
                                        + " check its spelling in exclude-columns or hash-columns"));
            }
        }
    }
}
