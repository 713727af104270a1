package io.changewire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.changewire.ColumnType.Kind;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import io.changewire.spi.TextRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.logging.Logger;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code exclude-columns} and {@code hash-columns}, on a third party's format that knows nothing of them. */
class HidingColumnsTest {
    private static final String KEY = "clé secrète";
    private static final TableId USERS = TableId.of("shop", "users");

    private static ChangeEvent decode(Function<TextRows, ChangeEvent> event, String... options) {
        Map<String, String> given = new HashMap<>(Map.of("hash-key", KEY));
        for (int i = 0; i < options.length; i += 2) {
            given.put(options[i], options[i + 1]);
        }
        DecoderProvider provider = new DecoderProvider() {
            @Override
            public String format() {
                return "theirs";
            }

            @Override
            public MessageDecoder newDecoder(Options parsed) {
                return message -> List.of(event.apply(new TextRows(parsed)));
            }
        };
        return Codecs.decoder(provider, given).decode(new byte[1]).stream()
                .findFirst()
                .orElse(null);
    }

    private static RowChange hide(RowChange.Builder change, String... options) {
        return (RowChange) decode(rows -> change.build(), options);
    }

    private static RowChange typed(String type, String text, String... options) {
        return (RowChange) decode(
                rows -> RowChange.insert(rows.row(
                                USERS, List.of(), Map.of("v", type, "id", "int"), Map.of("v", text, "id", "1")))
                        .build(),
                options);
    }

    private static RowSchema schema(TableId table, List<String> key, String... columns) {
        RowSchema.Builder schema = RowSchema.builder(table).key(key);
        List.of(columns).forEach(column -> schema.column(column, Kind.TEXT));
        return schema.build();
    }

    /** A row of the schema's first columns. */
    private static RowImage row(RowSchema schema, String... values) {
        RowImage.Builder row = RowImage.builder(schema);
        for (int i = 0; i < values.length; i++) {
            row.set(i, values[i]);
        }
        return row.build();
    }

    private static String hmac(String text) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), "HmacSHA256"));
        return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            varchar(9)      | Zoë                     | Zoë
            text            | ""                      | ""
            varbinary(9)    | 5A6FC3AB                | Zoë
            int             | -700                    | -700
            bigint unsigned | 700                     | 700
            decimal(9,2)    | 700.00                  | 700
            decimal(20,6)   | 0.250000                | 0.25
            decimal(4,2)    | 0.00                    | 0
            float           | 0.1                     | 0.10000000149011612
            double          | 0.1                     | 0.1
            double          | 1e20                    | 100000000000000000000
            date            | 2024-02-29              | 2024-02-29
            datetime(6)     | 2024-02-29 08:00:00.250 | 2024-02-29 08:00:00.25
            datetime(3)     | 0000-00-00 00:00:00.000 | 0000-00-00 00:00:00
            timestamp(3)    | 2024-02-29 08:00:00.000 | 2024-02-29 00:00:00
            time(3)         | -100:00:00.500          | -100:00:00.5
            enum('x','y')   | y                       | y
            set('x','y')    | x,y                     | x,y
            """)
    void theHashIsOfTheBytesThatTheManualNames(String type, String printed, String hashed) throws Exception {
        RowChange change = typed(type, printed, "hash-columns", "v", "time-zone", "Asia/Shanghai");

        assertThat(change.row().get("v")).isEqualTo(hmac(hashed));
        assertThat(change.schema().column("v").type()).hasToString("char(64)");
        assertThat(change.schema().column("v").type().labels()).isEmpty();
    }

    @Test
    void aBooleanHashesAsMySqlsNumber() throws Exception {
        RowSchema schema = RowSchema.builder(USERS).column("v", Kind.BOOLEAN).build();
        RowImage row = RowImage.builder(schema).set(0, true).build();

        assertThat(hide(RowChange.insert(row), "hash-columns", "v").row().get(0))
                .isEqualTo(hmac("1"));
    }

    @Test
    void nullStaysNullAndAbsentStaysAbsent() {
        RowImage row = row(schema(USERS, List.of(), "a", "b"), (String) null);

        assertThat(hide(RowChange.insert(row), "hash-columns", "a, b").row().toMap())
                .containsExactly(entry("a", null));
        assertThat(typed("date", "0000-00-00", "hash-columns", "v", "invalid-dates", "null")
                        .row()
                        .isNull("v"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"exclude-columns", "hash-columns"})
    void theRowsArrayLacksTheValue(String option) {
        RowImage row = typed("text", "hunter2", option, "v").row();
        List<String> arrays = new ArrayList<>();

        row.readUtf8(row.schema().indexOf("id"), (bytes, offset, length) -> arrays.add(new String(bytes, ISO_8859_1)));

        assertThat(arrays).singleElement().asString().contains("1").doesNotContain("hunter2");
    }

    @Test
    void aBadValueFailsOnlyWhenItIsReadAndOnlyIfItIsHashed() {
        RowChange hashed = typed("int", "hunter2", "hash-columns", "v");

        assertThat(hashed.row().getInt("id")).isEqualTo(1);
        assertThat(hashed.toString()).doesNotContain("hunter2");
        assertThatThrownBy(hashed::checkValues)
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining("shop.users.v")
                .hasMessageNotContaining("hunter2");
        typed("int", "hunter2", "exclude-columns", "v").checkValues();
    }

    @Test
    void aTimeInDoubtHasNoHashButStopsNoStreamThatExcludesItsTable() {
        String time = "2024-11-03 01:30:00";
        String zone = "America/New_York";

        assertThatThrownBy(() -> typed("timestamp", time, "hash-columns", "v", "time-zone", zone))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("repeated-times");
        assertThat(typed("timestamp", time, "hash-columns", "v", "time-zone", zone, "exclude-tables", "shop.users"))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SSN                   | shop | ''     | users   | ssn   | true
            Users.ssn             | shop | ''     | USERS   | Ssn   | true
            shop.users.ssn        | shop | ''     | users   | ssn   | true
            shop.users.ssn        | shop | public | users   | ssn   | true
            public.users.ssn      | shop | public | users   | ssn   | true
            shop.public.users.ssn | shop | public | users   | ssn   | true
            shop.users.ssn        | ''   | ''     | users   | ssn   | true
            shop.users.ssn        | ''   | ''     | ''      | ssn   | true
            shop_*.users_*.ssn    | shop_1 | ''   | users_7 | ssn   | true
            *_token               | shop | ''     | users   | a_token | true
            x, `a.b`.`c, d`       | shop | ''     | a.b     | c, d  | true
            `a``b`                | shop | ''     | users   | a`b   | true
            home.zip              | shop | ''     | users   | home.zip | true
            users.ssn             | shop | ''     | users_7 | ssn   | false
            other.users.ssn       | shop | public | users   | ssn   | false
            shop.other.users.ssn  | shop | public | users   | ssn   | false
            ssn                   | shop | ''     | users   | ssn2  | false
            user*                 | shop | ''     | users   | ssn   | false
            """)
    void aNameMatchesInAnyCaseAndWhereverTheMessageLeavesDoubt(
            String names, String database, String schema, String table, String column, boolean hidden) {
        RowImage row = row(schema(new TableId(database, schema, table), List.of(), "id", column), "1", "x");

        assertThat(hide(RowChange.delete(row), "exclude-columns", names).row().size())
                .isEqualTo(hidden ? 1 : 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a b", "a,", "a.", "'a'", "\"a\"", "a;b", ".*\\.a", "a|b", "[a, b]", "a.b.c.d.e", "`a"})
    void aListThatWouldSilentlyMatchNothingIsRefused(String names) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codecs.decoder("words", Map.of("exclude-columns", names)))
                .withMessageContaining("users.email");
    }

    @Test
    void aColumnThatItsTableLacksIsLogged() {
        List<String> logged = new ArrayList<>();
        Logger logger = Logger.getLogger("io.changewire");
        logger.setFilter(line -> !logged.add(line.getMessage()));
        try {
            typed("int", "1", "exclude-columns", "users.v, users.emial, orders.card, ssn");
        } finally {
            logger.setFilter(null);
        }

        assertThat(logged).singleElement().asString().contains("users.emial", "shop.users");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "home_emial",
                "home_emal",
                "home_emaill",
                "home_emeil",
                "HomeEmail",
                "user.home_email",
                "shpo.users.home_email"
            })
    void aMisspeltNameStopsTheStream(String name) {
        RowChange.Builder insert =
                RowChange.insert(row(schema(USERS, List.of(), "id", "home_email"), "1", "mei@example.com"));

        assertThatThrownBy(() -> hide(insert, "hash-columns", name))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll(name, "shop.users.home_email", "backticks")
                .hasMessageNotContaining("mei@");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "`emails`; email",
                "phone; phone2",
                "date; rate",
                "shard_a; shard_b",
                "orders.emails; email",
                "emails, email; email",
                "id*; idx"
            })
    void aNameThatIsOnlySimilarStopsNothing(String names, String column) {
        assertThat(hide(
                                RowChange.insert(row(schema(USERS, List.of(), "n", column), "1", "x")),
                                "exclude-columns",
                                names)
                        .row()
                        .getString("n"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "ALTER; ALTER TABLE users RENAME COLUMN ssn TO tax_id; users.tax_id",
                "ALTER; ALTER TABLE users ADD n INT, CHANGE `SSN` tax_id CHAR(9); users.tax_id",
                "RENAME; ALTER TABLE users RENAME TO people; people.ssn",
                "RENAME; RENAME TABLE a TO b, shop.users TO people; people.ssn"
            })
    void aRenameStopsTheStreamUntilTheNewNameIsListed(SchemaChange.Type type, String sql, String newName) {
        SchemaChange rename = new SchemaChange(type, USERS, sql, Source.UNKNOWN);

        assertThatThrownBy(() -> decode(rows -> rename, "exclude-columns", "users.ssn"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("shop." + newName);
        assertThat(decode(rows -> rename, "exclude-columns", "users.ssn, " + newName))
                .isInstanceOf(SchemaChange.class);
    }

    @Test
    void theSwapOfAnOnlineSchemaChangeStopsNothing() {
        String sql = "RENAME TABLE users TO _users_del, _users_gho TO users";

        assertThat(decode(
                        rows -> new SchemaChange(SchemaChange.Type.RENAME, USERS, sql, Source.UNKNOWN),
                        "exclude-columns",
                        "users.ssn"))
                .isInstanceOf(SchemaChange.class);
    }

    @Test
    void aColumnInBothListsIsExcluded() {
        assertThat(typed("int", "7", "exclude-columns", "v", "hash-columns", "users.v")
                        .row()
                        .toMap())
                .containsOnlyKeys("id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"words", "auto"})
    void theKeyIsNeededAndIsASecret(String format) {
        for (Map<String, String> options :
                List.of(Map.of("hash-columns", "a"), Map.of("hash-columns", "a", "hash-key", ""))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Codecs.decoder(format, options))
                    .withMessageContaining("hash-key");
        }
        assertThat(DecoderSpec.of(format, Map.of("hash-columns", "a", "hash-key", KEY))
                        .toString())
                .contains("hash-key=***")
                .doesNotContain(KEY);
    }

    @Test
    void aHashedKeyStillIdentifiesItsRow() throws Exception {
        RowSchema schema = schema(USERS, List.of("ssn"), "ssn", "name");

        RowChange move =
                hide(RowChange.update(row(schema, "1", "Mei"), row(schema, "2", "Mei")), "hash-columns", "ssn");

        assertThat(move.changedColumns()).containsExactly("ssn");
        assertThat(move.splitKeyChange())
                .extracting(RowChange::key)
                .containsExactly(RowKey.of(Map.of("ssn", hmac("1"))), RowKey.of(Map.of("ssn", hmac("2"))));
    }

    @Test
    void aKeyThatLosesAColumnIsUnknownUntilAnotherIsNamed() {
        RowImage row = row(schema(USERS, List.of("shop", "ssn"), "shop", "ssn", "id"), "1", "2", "3");

        assertThatThrownBy(hide(RowChange.insert(row), "exclude-columns", "ssn")::key)
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("table-keys");
        assertThat(hide(RowChange.insert(row), "exclude-columns", "ssn", "table-keys", "users(id)")
                        .keyColumns())
                .containsExactly("id");
        assertThat(hide(RowChange.insert(row), "exclude-columns", "ssn", "table-keys", "users(shop, ssn)")
                        .keyColumns())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ssn", "name", "ssn, name"})
    void aKeyChangeSplitsIfTheRowThatRemainsIsWhole(String excluded) {
        RowSchema schema = schema(USERS, List.of("id"), "id", "ssn", "name");
        RowImage after = row(schema, "2", "x", "y");
        RowSchema gapped = schema(USERS, List.of("id"), "id", "ssn").toBuilder()
                .column(new Column("name", ColumnType.of(Kind.TEXT), 3))
                .build();

        assertThat(hide(RowChange.update(row(schema, "1", "x", "y"), after), "exclude-columns", excluded)
                        .splitKeyChange())
                .extracting(change -> change.row().get("id"))
                .containsExactly("1", "2");
        for (RowChange.Builder partial : List.of(
                RowChange.update(row(schema, "1"), after),
                RowChange.update(row(gapped, "1", "x", "y"), row(gapped, "2", "x", "y")))) {
            assertThatThrownBy(hide(partial, "exclude-columns", excluded)::splitKeyChange)
                    .isInstanceOf(NoSuchElementException.class);
        }
    }

    @Test
    void everyEventKeepsOnlyTheExtrasThatHoldNoValue() {
        Map<String, String> extras = new LinkedHashMap<>(Map.of("xid", "7"));
        List.of("query", "redo_sql", "tokens.SSN", "message.content", "theirs")
                .forEach(name -> extras.put(name, "hunter2"));
        Source source = Source.builder().timeMillis(5).extras(extras).build();
        RowImage other = row(schema(TableId.of("shop", "log"), List.of(), "id"), "1");

        for (ChangeEvent event : List.of(
                RowChange.insert(other).source(source).build(),
                new Statement(TableId.UNKNOWN, "INSERT INTO a_view VALUES ('hunter2')", true, source),
                new SchemaChange(SchemaChange.Type.DROP, USERS, "DROP TABLE users", source),
                new Truncate(USERS, "TRUNCATE users /* ssn hunter2 */", source),
                new TransactionMark(TransactionMark.Type.COMMIT, "7", source),
                new Heartbeat(source))) {
            ChangeEvent hidden = decode(rows -> event, "exclude-columns", "users.ssn");

            assertThat(hidden.toString()).doesNotContain("hunter2");
            assertThat(hidden.kind()).isEqualTo(event.kind());
            assertThat(hidden.source())
                    .isEqualTo(source.toBuilder().extras(Map.of("xid", "7")).build());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~ | CREATE TABLE users (id INT, ssn CHAR(9) DEFAULT 'hunter2')    | CREATE TABLE users ?
            ~~ | ALTER TABLE `shop`.`_new` ADD `SSN` ENUM("hunter2")           | ALTER TABLE `shop`.`_new` ADD ?
            ~~ | ALTER TABLE users ALTER ssn SET DEFAULT 1234, RENAME AS old   | ALTER TABLE users ALTER ? SET ? RENAME AS old
            ~~ | ALTER TABLE users ADD CHECK (ssn IN ('a\\\\', 'hunter2'))     | ALTER TABLE users ADD ?
            ~~ | ALTER TABLE users ADD PARTITION (PARTITION p VALUES IN (1234)) | ALTER TABLE users ADD PARTITION ? PARTITION ?
            ~~ | ALTER TABLE users ADD api_token BINARY(2) DEFAULT 0xCAFE      | ALTER TABLE users ADD ?
            ~~ | CREATE TABLE copy AS SELECT 'hunter2'                         | CREATE TABLE copy ?
            ~~ | CREATE PROCEDURE p() CALL q('hunter2')                        | CREATE PROCEDURE ?
            ~~ | DROP TABLE IF EXISTS a, shop.`b c` /* ssn hunter2 */          | DROP TABLE IF EXISTS a, shop.`b c`
            HR | ALTER TABLE "HR"."T#" MODIFY "SSN" DEFAULT q'[it's hunter2]'  | ALTER TABLE "HR"."T#" MODIFY ?
            hr | ALTER TABLE [hr].[t] ADD ssn TEXT DEFAULT $$hunter2$$         | ALTER TABLE [hr].[t] ADD ?
            ~~ | ALTER TABLE users ADD ssn VARCHAR(11) NOT NULL                |
            ~~ | ALTER TABLE users ADD ssn_note TEXT DEFAULT 'none'            |
            """)
    void ddlThatMayQuoteAValueIsCutToItsOutline(String schema, String sql, String outline) {
        SchemaChange change =
                new SchemaChange(SchemaChange.Type.ALTER, new TableId("shop", schema, "users"), sql, Source.UNKNOWN);

        assertThat(((SchemaChange) decode(rows -> change, "hash-columns", "users.ssn, *_token")).sql())
                .isEqualTo(outline == null ? sql : outline);
    }
}
