package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded changes to a text-rich table of 47 columns. Five hold about ten Chinese characters, one about 250 bytes of
 * HTML with quotes, line breaks and emoji, one JSON and one a binary hash. Values are spelled as Canal spells them.
 */
final class Catalog {
    static final String NAME = "catalog";
    static final String DATABASE = "mall";
    static final List<Column> COLUMNS = columns();

    private static final int STATEMENTS = 400;
    private static final int HASH_BYTES = 16;

    record Column(String name, String type, int sqlType, Function<Random, @Nullable String> values) {}

    /** An insert has no old row, and a delete no new one. */
    record Change(List<@Nullable String> before, List<@Nullable String> after) {}

    private Catalog() {}

    /** Statements of one to five rows: half of them inserts, four in ten updates of three columns, and deletes. */
    static List<List<Change>> statements() {
        Random random = new Random(47);
        List<List<Change>> statements = new ArrayList<>();
        while (statements.size() < STATEMENTS) {
            int kind = random.nextInt(10);
            int[] changed = random.ints(3, 1, COLUMNS.size()).toArray();
            List<Change> rows = new ArrayList<>();
            for (int count = 1 + random.nextInt(5); rows.size() < count; ) {
                List<@Nullable String> row = new ArrayList<>();
                COLUMNS.forEach(column -> row.add(column.values.apply(random)));
                List<@Nullable String> updated = new ArrayList<>(row);
                IntStream.of(changed)
                        .forEach(column ->
                                updated.set(column, COLUMNS.get(column).values.apply(random)));
                updated.set(1, row.get(1) + "0");
                rows.add(kind < 5 ? new Change(List.of(), row) : new Change(row, kind < 9 ? updated : List.of()));
            }
            statements.add(rows);
        }
        return statements;
    }

    private static List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        add(columns, 1, "id", "bigint(20)", Types.BIGINT, random -> "" + (1_000_000_000L + random.nextInt(1 << 30)));
        add(columns, 1, "revision", "int(11)", Types.INTEGER, random -> "" + (1 + random.nextInt(99)));
        add(columns, 5, "title", "varchar(120)", Types.VARCHAR, random -> chinese(random, 6 + random.nextInt(9)));
        add(columns, 1, "description_html", "text", Types.CLOB, Catalog::html);
        add(
                columns,
                1,
                "attributes",
                "json",
                Types.VARCHAR,
                random -> String.format(
                        Locale.ROOT,
                        "{\"color\": \"%s\", \"sizes\": [\"S\", \"M\"], \"weight\": %d}",
                        chinese(random, 2),
                        random.nextInt(5000)));
        add(columns, 1, "image_hash", "binary(16)", Types.BLOB, random -> {
            byte[] hash = new byte[HASH_BYTES];
            random.nextBytes(hash);
            return new String(hash, ISO_8859_1);
        });
        add(
                columns,
                8,
                "code",
                "varchar(40)",
                Types.VARCHAR,
                random -> "C" + Long.toString(random.nextLong() >>> (1 + random.nextInt(40)), 36));
        add(
                columns,
                4,
                "optional_note",
                "varchar(80)",
                Types.VARCHAR,
                random -> random.nextInt(4) == 0 ? "see #" + random.nextInt(9999) : null);
        add(columns, 3, "owner_id", "bigint(20)", Types.BIGINT, random -> "" + random.nextInt(90_000_000));
        add(columns, 6, "stock", "int(11)", Types.INTEGER, random -> "" + random.nextInt(1 << random.nextInt(17)));
        add(columns, 6, "is_listed", "tinyint(4)", Types.TINYINT, random -> "" + random.nextInt(2));
        add(
                columns,
                5,
                "price",
                "decimal(12,2)",
                Types.DECIMAL,
                random -> random.nextInt(20_000) + "." + random.nextInt(10) + (1 + random.nextInt(9)));
        add(columns, 1, "rating", "double", Types.DOUBLE, random -> random.nextInt(5) + "." + (1 + random.nextInt(9)));
        add(
                columns,
                1,
                "release_date",
                "date",
                Types.DATE,
                random -> time(random).substring(0, 10));
        add(columns, 3, "changed_at", "datetime", Types.TIMESTAMP, Catalog::time);
        return columns;
    }

    private static void add(
            List<Column> columns,
            int count,
            String name,
            String type,
            int sqlType,
            Function<Random, @Nullable String> values) {
        for (int n = 1; n <= count; n++) {
            columns.add(new Column(count == 1 ? name : name + "_" + n, type, sqlType, values));
        }
    }

    private static String time(Random random) {
        LocalDateTime time = LocalDateTime.of(2024, 1, 1, 0, 0).plusSeconds(random.nextInt(60_000_000));
        return String.format(Locale.ROOT, "%1$tF %1$tT", time);
    }

    private static String html(Random random) {
        return String.format(
                Locale.ROOT,
                "<div class=\"detail\">\n\t<h2>%s %c</h2>\n\t<p>%s, %d%% cotton &amp; \"soft\" %c</p>\n"
                        + "\t<img src=\"https://img.example.com/%x.jpg\" alt=\"%s\"/>\n</div>",
                chinese(random, 4 + random.nextInt(6)),
                0x1F600 + random.nextInt(64),
                chinese(random, 10 + random.nextInt(16)),
                random.nextInt(100),
                0x1F440 + random.nextInt(64),
                random.nextLong(),
                chinese(random, 4));
    }

    static String chinese(Random random, int length) {
        return new String(random.ints(length, 0x4E00, 0x9FA6).toArray(), 0, length);
    }
}
