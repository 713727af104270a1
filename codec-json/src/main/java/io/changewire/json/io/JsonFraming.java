package io.changewire.json.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.changewire.Framing;
import io.changewire.WireMessage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The framing {@code json}: a file of JSON messages, however it was saved. One message a line is read as {@link
 * Framing#lines()} does, which is fast and can go on after a bad line. Jackson reads any other layout: pretty-printed
 * messages, one array of them, UTF-16.
 */
public final class JsonFraming implements Framing {
    public static final Framing INSTANCE = new JsonFraming();

    private static final int LOOK_AHEAD = 1 << 12;
    // These see the first bytes as Latin-1.
    private static final String UTF8_MARK = "(?:\u00EF\u00BB\u00BF)?";
    private static final Pattern START =
            Pattern.compile("\u00FF\u00FE|\u00FE\u00FF|" + UTF8_MARK + "[\\s\\x00]*+(?:[{\\[#]|/[*/]|null)");
    private static final Pattern LINE_OF_ITS_OWN = Pattern.compile(
            UTF8_MARK + "\\s*+(?:null|\\{[ \\t]*+\"[^\\n]*+(?<![,:{\\[]\\s{0,2})(?:\\n|\\z)|\\{[^\\n\\x00]{1024}|\\z)");

    private JsonFraming() {}

    @Override
    public String id() {
        return "json";
    }

    @Override
    public boolean recognizes(WireMessage start) {
        return START.matcher(
                        new String(start.array(), start.offset(), Math.min(start.length(), LOOK_AHEAD), ISO_8859_1))
                .lookingAt();
    }

    @Override
    public Reader reader(InputStream in, int maxMessageBytes) {
        return new Reader() {
            private @Nullable Reader chosen;

            @Override
            public @Nullable WireMessage next() throws IOException {
                if (chosen == null) {
                    chosen = choose(new BufferedInputStream(in), maxMessageBytes);
                }
                return chosen.next();
            }

            @Override
            public String location() {
                return chosen == null ? "line 1" : chosen.location();
            }
        };
    }

    private static Reader choose(InputStream in, int maxMessageBytes) throws IOException {
        in.mark(LOOK_AHEAD);
        // Only up to the end of the first line with content: a live pipe may send no more for a long time.
        StringBuilder start = new StringBuilder();
        boolean hasContent = false;
        while (start.length() < LOOK_AHEAD) {
            int next = in.read();
            if (next < 0 || (next == '\n' && hasContent)) {
                break;
            }
            hasContent |= next > ' ' && next < 0x7F;
            start.append((char) next);
        }
        in.reset();
        return LINE_OF_ITS_OWN.matcher(start).lookingAt()
                ? Framing.lines().reader(in, maxMessageBytes)
                : new JsonDocumentReader(in, maxMessageBytes);
    }

    @Override
    public void write(WireMessage message, OutputStream out) throws IOException {
        Framing.lines().write(message, out);
    }

    @Override
    public String toString() {
        return id();
    }
}
