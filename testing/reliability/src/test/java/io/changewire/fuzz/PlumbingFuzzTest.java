package io.changewire.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.EventSerializer;
import io.changewire.Framing;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.error.Accident;
import io.changewire.internal.framing.Framings;
import io.changewire.internal.mysql.CanalReaders;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.provider.MethodSource;

/** The readers of other untrusted bytes: type names, framings and the stored form. */
class PlumbingFuzzTest {
    private static final int LIMIT = 2000;
    private static final List<Framing> FRAMINGS =
            List.copyOf(Framings.byId(Codecs.providers()).values());

    static Stream<byte[]> typesAndValues() {
        return Stream.of(
                        "int(10) unsigned zerofill|7",
                        "DECIMAL (65, 30)|-0.5",
                        "enum('a','it''s','\\\\')|2",
                        "set('x','y')|3",
                        "bit(64)|1",
                        "timestamp(6)|2024-03-31 02:30:00.5",
                        "time(3)|-838:59:59.000",
                        "binary(4)|a",
                        "double precision|1.0E-7",
                        "year|0000",
                        "national char varying(3) character set utf8|x",
                        "float(7,2)|1.50")
                .map(text -> text.getBytes(UTF_8));
    }

    @MethodSource("typesAndValues")
    @FuzzTest
    void mysqlType(byte[] input) {
        if (input == null) {
            return;
        }
        String[] parts = new String(input, UTF_8).split("\\|", 2);
        byte[] value = parts[parts.length - 1].getBytes(UTF_8);
        ZoneId zone = ZoneId.of("Europe/Berlin");
        for (MySqlType type : List.of(MySqlType.parse(parts[0]), MySqlType.parseDescribed(parts[0]))) {
            RowSchema schema = new CellSchema(
                    RowSchema.builder(TableId.of("d", "t")).column("c", type.columnType(zone)),
                    new CellReader[] {CanalReaders.of(type, zone, Options.InvalidDates.KEEP)});
            Promises.check(RowChange.insert(new CellRow(schema, value, new long[] {Cells.span(0, value.length)}, null))
                    .build());
        }
    }

    static Stream<byte[]> files() {
        return Stream.concat(
                Seeds.avro().limit(7),
                Stream.of(
                                "\uFEFF{\"a\":1}\r\n\n{\"b\":[2,\"\\u00e9\"]}",
                                "[{\n \"a\": 1.50\n}, null]",
                                "\0\0\0\2ab\0\0\0\0")
                        .flatMap(text -> Stream.of(
                                text.getBytes(UTF_8), text.getBytes(java.nio.charset.StandardCharsets.UTF_16))));
    }

    @MethodSource("files")
    @FuzzTest
    void framings(byte[] file) throws IOException {
        if (file == null) {
            return;
        }
        for (Framing framing : FRAMINGS) {
            InputStream trickle = new ByteArrayInputStream(file) {
                @Override
                public synchronized int read(byte[] target, int offset, int length) {
                    return super.read(target, offset, Math.min(length, 7));
                }
            };
            assertThat(read(framing, trickle))
                    .as(framing.id())
                    .isEqualTo(read(framing, new ByteArrayInputStream(file)));
        }
    }

    private static List<String> read(Framing framing, InputStream in) throws IOException {
        List<String> messages = new ArrayList<>();
        try {
            Framing.Reader reader = framing.reader(in, LIMIT);
            for (WireMessage message = reader.next(); message != null; message = reader.next()) {
                messages.add(reader.location() + ": " + HexFormat.of().formatHex(message.toByteArray()));
            }
        } catch (DecodeException e) {
            // How much comes before the error can depend on what a parser has read ahead.
            return List.of("refused");
        }
        return messages;
    }

    static Stream<byte[]> filesOfEvents() throws IOException {
        byte[] lines = Files.readAllBytes(TestData.root().resolve("testdata/cases/aws-dms-json.jsonl"));
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzip)) {
            out.write(lines);
        }
        byte[] frames = Files.readAllBytes(TestData.root().resolve("testdata/cases/proto-transaction.frames"));
        return Stream.concat(files(), Stream.of(lines, gzip.toByteArray(), frames));
    }

    @MethodSource("filesOfEvents")
    @FuzzTest
    void readingFiles(byte[] file) {
        Throwable thrown = catchThrowable(() -> {
            try (Stream<ChangeEvent> events =
                    Codecs.read(new ByteArrayInputStream(file == null ? new byte[0] : file))) {
                events.limit(3).forEach(Promises::check);
            }
        });
        // An IllegalArgumentException asks for the options of a format that the bytes look like.
        if (thrown instanceof DecodeException refusal) {
            assertThat(Accident.behind(refusal)).isEmpty();
        } else if (thrown != null) {
            assertThat(thrown)
                    .isInstanceOfAny(
                            UnavailableException.class,
                            IllegalArgumentException.class,
                            IOException.class,
                            UncheckedIOException.class);
        }
    }

    static Stream<byte[]> storedEvents() {
        return Stream.of("types", "ddl")
                .flatMap(scenario -> Seeds.events(scenario).stream().limit(30))
                .map(EventSerializer::toBytes);
    }

    @MethodSource("storedEvents")
    @FuzzTest
    void storedForm(byte[] stored) throws IOException {
        if (stored == null) {
            return;
        }
        ChangeEvent event;
        try {
            event = EventSerializer.fromBytes(stored);
        } catch (IOException e) {
            return;
        }
        assertThat(EventSerializer.fromBytes(EventSerializer.toBytes(event))).isEqualTo(event);
    }
}
