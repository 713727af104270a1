package io.changewire.json.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.Framing;
import io.changewire.WireMessage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The framing {@code json}: a file of JSON messages, however it was saved. One message a line is read as {@link
 * Framing#lines()} does, which is fast and can go on after a bad line. Jackson reads any other layout: pretty-printed
 * messages, one array of them, UTF-16.
 */
public final class JsonFraming implements Framing {
    public static final Framing INSTANCE = new JsonFraming();

    private static final int LOOK_AHEAD = 1 << 16;
    // These see the first bytes as Latin-1.
    private static final String UTF8_MARK = "(?:\u00EF\u00BB\u00BF)?";
    private static final Pattern START =
            Pattern.compile("\u00FF\u00FE|\u00FE\u00FF|" + UTF8_MARK + "[\\s\\x00]*+(?:[{\\[#]|/[*/]|null)");
    /** UTF-16 or UTF-32, a comment, or an array of messages. A log line such as {@code [2024-...]} is none. */
    private static final Pattern NOT_BY_LINES = Pattern.compile("\u00FF\u00FE|\u00FE\u00FF|\\x00*+[\\s{\\[#/n]\\x00|"
            + UTF8_MARK + "\\s*+(?:#|/[*/]|\\[\\s*+(?:[{\\]#/]|null|\\z))");

    private static final Pattern OBJECT = Pattern.compile(UTF8_MARK + "\\s*+(?:null\\s*+)*+\\{");
    private static final Pattern INSIDE_OF_AN_OBJECT = Pattern.compile("[\\r\\n]*+(?:[ \\t]++[^{]|[\"}\\],/#])");

    private JsonFraming() {}

    @Override
    public String id() {
        return "json";
    }

    @Override
    public boolean recognizes(WireMessage start) {
        String text = new String(start.array(), start.offset(), Math.min(start.length(), LOOK_AHEAD), ISO_8859_1);
        // The first line can be the damaged one.
        return START.matcher(text).lookingAt() || text.contains("\n{\"");
    }

    @Override
    public boolean isText() {
        return true;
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
            public WireMessage verbatim(WireMessage last) {
                return chosen == null ? last : chosen.verbatim(last);
            }

            @Override
            public String location() {
                return chosen == null ? "line 1" : chosen.location();
            }
        };
    }

    private static Reader choose(InputStream in, int maxMessageBytes) throws IOException {
        in.mark(2 * LOOK_AHEAD);
        boolean byLines = hasAMessageALine(in);
        in.reset();
        return byLines ? Framing.lines().reader(in, maxMessageBytes) : new JsonDocumentReader(in, maxMessageBytes);
    }

    /** Reads a second line only if it must: a live pipe may send no more for a long time. */
    private static boolean hasAMessageALine(InputStream in) throws IOException {
        String first = lineWithContent(in);
        if (NOT_BY_LINES.matcher(first).lookingAt()) {
            return false;
        }
        Matcher object = OBJECT.matcher(first);
        if (!object.lookingAt()) {
            return true;
        }
        byte[] json = first.substring(object.end() - 1).getBytes(ISO_8859_1);
        try (JsonParser parser = Jackson.parser(json, 0, json.length)) {
            parser.nextToken();
            parser.skipChildren();
            return parser.nextToken() != JsonToken.START_OBJECT;
        } catch (JsonProcessingException e) {
            // Either the message is damaged, or it goes on.
            return first.length() == LOOK_AHEAD
                    || !INSIDE_OF_AN_OBJECT.matcher(lineWithContent(in)).lookingAt();
        }
    }

    private static String lineWithContent(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        boolean hasContent = false;
        while (line.length() < LOOK_AHEAD) {
            int next = in.read();
            if (next < 0 || (next == '\n' && hasContent)) {
                break;
            }
            // A tombstone, null, tells nothing of the layout.
            hasContent |= next > ' ' && next < 0x7F && "null".indexOf(next) < 0;
            line.append((char) next);
        }
        return line.toString();
    }

    /** A pretty-printed message keeps its lines. */
    @Override
    public void write(WireMessage message, OutputStream out) throws IOException {
        out.write(message.array(), message.offset(), message.length());
        out.write('\n');
    }

    @Override
    public String toString() {
        return id();
    }
}
