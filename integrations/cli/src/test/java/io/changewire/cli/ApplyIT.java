package io.changewire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import io.changewire.testing.kafka.Broker;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code apply} as a process, and on a real broker. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ApplyIT {
    private static final int ROWS = 3000;

    private static Broker broker;

    @BeforeAll
    static void start(@TempDir Path logs) throws Exception {
        broker = Broker.start(logs);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Object[] arguments(String url, String topic, Object... flags) {
        return Stream.concat(
                        Stream.of("apply", "--jdbc-url", url, "--bootstrap-server", broker.address(), "--topic", topic),
                        Stream.of(flags))
                .toArray();
    }

    private static ProcessBuilder process(Database target, String topic, Object... flags) throws Exception {
        Path driver = Path.of(org.mariadb.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        ProcessBuilder builder = Bundle.java(Stream.of(
                        new Object[] {"-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Shanghai", "-jar", Bundle.JAR},
                        arguments(target.urlWithoutPassword(), topic, flags),
                        new Object[] {"--plugin", driver})
                .flatMap(Stream::of)
                .toArray());
        builder.environment().put("CHANGEWIRE_JDBC_PASSWORD", target.password());
        return builder;
    }

    /** Rows of a table without a key, each in the partition of its number. */
    private static void sendKeyless(String topic, int partitions, int from, int to) throws Exception {
        broker.send(IntStream.range(from, to)
                .mapToObj(n -> new ProducerRecord<byte[], byte[]>(
                        topic, n % partitions, null, """
                        {"type":"INSERT","database":"shop","table":"log","mysqlType":{"n":"int"},"data":[{"n":"%s"},{"n":"%<s"}]}""".formatted(n).getBytes(UTF_8)))
                .toList());
    }

    private static long count(Database target) {
        return target.tables().contains("log")
                ? Long.parseLong(target.query("SELECT count(*) FROM log").get(0).get(0))
                : 0;
    }

    private static void assertEachRowTwice(Database target, int rows) {
        assertThat(target.query("SELECT count(*) FROM log GROUP BY n"))
                .hasSize(rows)
                .containsOnly(List.of("2"));
    }

    private static void await(Process process, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            assertThat(process.isAlive()).isTrue();
            Thread.sleep(5);
        }
    }

    @Test
    void killedAndWithTheDatabaseAwayItEndsWithTheRightTable() throws Exception {
        killAndInterrupt(Server.MARIADB, 2);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void killedManyTimesItEndsWithTheRightTable(Server server) throws Exception {
        killAndInterrupt(server, 20);
    }

    private static void killAndInterrupt(Server server, int kills) throws Exception {
        Database target = server.newDatabase();
        String topic = "kills-" + server + kills;
        broker.createTopic(topic, 3);
        sendKeyless(topic, 3, 0, ROWS);
        ProcessBuilder following =
                process(target, topic, "--follow", "-o", "batch-size=7").redirectError(Redirect.DISCARD);
        Random random = new Random(kills);
        for (int run = 0; run <= kills; run++) {
            Process process = following.start();
            try {
                long goal = Math.min(count(target) + 1 + random.nextInt(ROWS / kills), 2 * ROWS);
                await(process, () -> count(target) >= goal);
                if (run == kills) {
                    server.stop();
                    sendKeyless(topic, 3, ROWS, ROWS + 100);
                    server.start();
                    await(process, () -> count(target) >= 2 * (ROWS + 100));
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
        }

        assertThat(Run.of(arguments(target.url(), topic)).err()).contains("applied 0 row changes");
        assertEachRowTwice(target, ROWS + 100);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void killedAmidDdlAndBadMessagesItLosesNothing(Server server, @TempDir Path folder) throws Exception {
        Database source = Server.MARIADB.newDatabase();
        Database target = server.newDatabase();
        String topic = "ddl-kills-" + server;
        List<String> messages = historyWithDdl(source, 60);
        broker.createTopic(topic, 1);
        broker.send(messages.stream()
                .map(text -> new ProducerRecord<byte[], byte[]>(topic, text.getBytes(UTF_8)))
                .toList());
        Random random = new Random(3);
        Set<String> setAside = new HashSet<>();

        int kills = 0;
        for (boolean isDone = false; !isDone; ) {
            Path dead = folder.resolve("dead" + kills);
            Process process = process(
                            target, topic, "--format", "canal-json", "--dead-letter", dead, "-o", "batch-size=2")
                    .redirectError(Redirect.DISCARD)
                    .start();
            try {
                long goal = offset(target) + 1 + random.nextInt(40);
                while (process.isAlive() && offset(target) < goal) {
                    Thread.sleep(random.nextInt(10));
                }
                isDone = !process.isAlive();
                kills += isDone ? 0 : 1;
            } finally {
                process.destroyForcibly().waitFor();
            }
            assertThat(!isDone || process.exitValue() == 0).isTrue();
            Matcher bad = Pattern.compile("\\{bad \\d+;").matcher(Files.readString(dead, ISO_8859_1));
            bad.results().forEach(found -> setAside.add(found.group()));
        }

        assertThat(kills).isGreaterThan(3);
        assertThat(setAside).hasSize(60);
        assertThat(source.tables())
                .allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
    }

    private static long offset(Database target) {
        return target.tables().contains("changewire_offsets")
                ? Long.parseLong(target.query("SELECT coalesce(max(next_offset), 0) FROM changewire_offsets")
                        .get(0)
                        .get(0))
                : 0;
    }

    /** Runs statements that give another result if they run twice, and returns their messages with bad ones between. */
    private static List<String> historyWithDdl(Database source, int rounds) {
        List<String> messages = new ArrayList<>();
        Consumer<String> ddl = sql -> {
            source.execute(sql);
            messages.add("""
                    {"type":"QUERY","isDdl":true,"database":"shop","table":"","es":%d,"sql":"%s"}""".formatted(1_700_000_000_000L + 1000L * messages.size(), sql));
        };
        ddl.accept("CREATE TABLE log (a INT, b INT)");
        ddl.accept("CREATE TABLE other (a INT, b INT)");
        for (int round = 0; round < rounds; round++) {
            source.execute("INSERT INTO log (a, b) VALUES (" + round + ", 0)");
            messages.add("""
                    {"type":"INSERT","database":"shop","table":"log","mysqlType":{"a":"int","b":"int"},"data":[{"a":"%d","b":"0"}]}""".formatted(round));
            messages.add("{bad " + round + ";");
            ddl.accept("ALTER TABLE log CHANGE a b INT, CHANGE b a INT, ADD c" + round + " INT DEFAULT " + round);
            ddl.accept("RENAME TABLE log TO swap, other TO log, swap TO other");
        }
        return messages;
    }

    /** Each table's DDL is in partition 0, and its rows in the others, which a consumer reads in any order. */
    @ParameterizedTest
    @ValueSource(strings = {"ddl", "updates", "minimal-image"})
    void partitionsAreAppliedInTheOrderOfTheLog(String scenario) throws Exception {
        Database target = Server.POSTGRESQL.newDatabase();
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (byte[] message : TestData.messages(TestData.capture(scenario, "maxwell-json.jsonl"))) {
            JsonNode json = Samples.parse(new String(message, UTF_8));
            int partition = json.has("sql")
                    ? 0
                    : 1 + Math.floorMod(json.path("data").path("id").asInt(), 3);
            // The scenario ddl ends by dropping its tables.
            if (!json.path("sql").asText().startsWith("DROP TABLE")) {
                records.add(new ProducerRecord<>(scenario, partition, null, message));
            } else {
                break;
            }
        }
        broker.createTopic(scenario, 4);
        broker.send(records);

        Run run = Run.of(arguments(target.url(), scenario, "-o", "batch-size=2"));

        assertThat(run.status()).as(run.err()).isZero();
        if (scenario.equals("ddl")) {
            assertThat(target.rows("widget"))
                    .contains(Map.of("id", "4", "rank_no", "4", "size", "small", "colour", "white"));
        } else {
            Database source = Server.afterWorkload(scenario);
            assertThat(source.tables())
                    .allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
        }
    }

    @Test
    void messagesThatKafkaDeletedBeforeTheyWereAppliedStopTheRun() throws Exception {
        Database target = Server.POSTGRESQL.newDatabase();
        broker.createTopic("expiring", 1);
        sendKeyless("expiring", 1, 0, 5);
        // The limit falls inside a message.
        assertThat(Run.of(arguments(target.url(), "expiring", "--limit", 3)).status())
                .isZero();
        assertThat(Run.of(arguments(target.url(), "expiring")).status()).isZero();
        sendKeyless("expiring", 1, 5, 10);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            admin.deleteRecords(Map.of(new TopicPartition("expiring", 0), RecordsToDelete.beforeOffset(7)))
                    .all()
                    .get();
        }

        Run run = Run.of(arguments(target.url(), "expiring", "--from-beginning"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("offset 5", "Kafka has deleted");
        assertEachRowTwice(target, 5);
    }

    @Test
    void aDriverThatIsNotIncludedIsAskedForAndNoErrorShowsThePassword() throws Exception {
        Path file = TestData.capture("basic", "canal-json.jsonl");
        String mariadb = Server.MARIADB.newDatabase().urlWithoutPassword() + "&password=hunter2";
        String malformed =
                Server.POSTGRESQL.newDatabase().urlWithoutPassword().replace("?", "/more?") + "&password=hunter2";

        Run withoutDriver = Run.process(Bundle.java("-jar", Bundle.JAR, "apply", "--jdbc-url", mariadb, file));
        Run refused = Run.process(Bundle.java("-jar", Bundle.JAR, "apply", "--jdbc-url", malformed, file));

        assertThat(withoutDriver.status()).isEqualTo(2);
        assertThat(withoutDriver.err())
                .contains("mariadb-java-client", "--plugin")
                .doesNotContain("hunter2");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("CHANGEWIRE_JDBC_PASSWORD").doesNotContain("hunter2");
    }
}
