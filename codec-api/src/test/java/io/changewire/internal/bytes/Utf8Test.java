package io.changewire.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Utf8Test {
    // Each is at an edge of a range in Unicode's table of well-formed sequences.
    private static final byte[] EDGES = HexFormat.of().parseHex("00417f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @Test
    void agreesWithTheJdkOnEverySequenceOfFourEdgeBytesAcrossAWordBoundary() {
        CharsetDecoder jdk = UTF_8.newDecoder();
        List<String> disagreements = new ArrayList<>();
        int kinds = EDGES.length;
        for (int n = 0; n < kinds * kinds * kinds * kinds; n++) {
            for (int start : new int[] {3, 4, 5, 6, 7, 12, 15, 21}) {
                // The bytes after the range would complete a cut character.
                byte[] bytes = HexFormat.of().parseHex("61".repeat(start) + "80".repeat(13));
                for (int i = 0, rest = n; i < 4; i++, rest /= kinds) {
                    bytes[start + i] = EDGES[rest % kinds];
                }
                boolean valid = !jdk.reset()
                        .decode(ByteBuffer.wrap(bytes, 0, start + 4), CharBuffer.allocate(32), true)
                        .isError();
                if (Utf8.isValid(bytes, 0, start + 4) != valid) {
                    disagreements.add(HexFormat.of().formatHex(bytes, 0, start + 4));
                }
            }
        }

        assertThat(disagreements).isEmpty();
    }
}
