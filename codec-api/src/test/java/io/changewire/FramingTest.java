package io.changewire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramingTest {
    private static List<String> read(Framing framing, byte[] file, int limit) throws IOException {
        Framing.Reader reader = framing.reader(new ByteArrayInputStream(file), limit);
        List<String> messages = new ArrayList<>();
        for (WireMessage message = reader.next(); message != null; message = reader.next()) {
            messages.add(reader.location() + "=" + new String(message.toByteArray(), UTF_8));
        }
        return messages;
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    @Test
    void linesAsPeopleSaveThemReadLikeCleanOnes() throws IOException {
        assertThat(read(Framing.lines(), "\uFEFFa\r\n \t\r\nb\u2028\u0085c\n\nlast".getBytes(UTF_8), 100))
                .containsExactly("line 1=a", "line 2=", "line 3=b\u2028\u0085c", "line 4=", "line 5=last");
    }

    @Test
    void linesOfAnyLengthSurviveTheBuffer() throws IOException {
        List<String> lines =
                new Random(1).ints(40, 1, 150_000).mapToObj("x"::repeat).toList();

        assertThat(read(Framing.lines(), String.join("\n", lines).getBytes(UTF_8), 150_000))
                .map(line -> line.substring(line.indexOf('=') + 1))
                .isEqualTo(lines);
    }

    @Test
    void aFrameOfLengthZeroOrMinusOneIsATombstone() throws IOException {
        assertThat(read(Framing.frames(), hex("0000000161ffffffff000000000000000162"), 1))
                .containsExactly("frame 1=a", "frame 2=", "frame 3=", "frame 4=b");
    }

    @ParameterizedTest
    @CsvSource({
        "0000, inside a frame's length",
        "0000000561, declares 5 bytes and has 1",
        "03ffffff61, truncated",
        "fffffffe, negative",
        "7b226122, max-message-bytes"
    })
    void aBrokenFrameIsNamed(String file, String reason) {
        assertThatThrownBy(() -> read(Framing.frames(), hex(file), 1 << 29))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void anEndlessMessageIsRefusedAtTheLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) 'x');
                return length;
            }
        };

        for (Framing framing : List.of(Framing.lines(), Framing.frames(), Framing.whole())) {
            assertThatThrownBy(framing.reader(endless, 200_000)::next).hasMessageContaining("limit of 200000 bytes");
        }
    }

    @Test
    void aMessageWithALineFeedCannotBeWrittenAsALine() {
        assertThatThrownBy(() -> Framing.lines().write(WireMessage.of(hex("610a62")), new ByteArrayOutputStream()))
                .isInstanceOf(EncodeException.class);
    }
}
