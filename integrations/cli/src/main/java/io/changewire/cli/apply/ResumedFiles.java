package io.changewire.cli.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.cli.input.Message;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the messages of files, and leaves out those that the target has. A file is known by its content, so another file
 * of the same name is applied in full. A pipe cannot be known, and so its messages get no number.
 */
final class ResumedFiles implements MessageSource {
    private final MessageSource files;
    private final Apply apply;
    private final String filters;
    private final Console console;
    private Message.@Nullable Origin current;
    private boolean isKnown;
    private long next;
    private long applied;

    /** With other {@code filters}, a file holds other events. */
    ResumedFiles(MessageSource files, Apply apply, String filters, Console console) {
        this.files = files;
        this.apply = apply;
        this.filters = filters;
        this.console = console;
    }

    @Override
    public void readInto(Receiver receiver) {
        files.readInto(new Receiver() {
            @Override
            @SuppressWarnings("ReferenceEquality") // A file that is named twice has two equal origins.
            public boolean accept(Message message) {
                if (message.origin() != current) {
                    receiver.flush();
                    begin(message.origin());
                }
                long offset = next++;
                return offset < applied
                        || receiver.accept(new Message(
                                message.origin(),
                                message.location(),
                                message.wire(),
                                message.verbatim(),
                                -1,
                                isKnown ? offset : -1));
            }

            @Override
            public void flush() {
                receiver.flush();
            }
        });
    }

    private void begin(Message.Origin origin) {
        current = origin;
        next = 0;
        Path file = Path.of(origin.name());
        isKnown = Files.isRegularFile(file);
        applied = isKnown ? apply.beginFile("sha256:" + digest(file)) : 0;
        if (applied > 0) {
            console.report(origin.name() + ": the target has had its first " + Text.count(applied, "message")
                    + "; to apply a file again, give a new name in the option job");
        }
    }

    private String digest(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(filters.getBytes(UTF_8));
            new DigestInputStream(in, digest).transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw Failure.badData("cannot read " + file + ": " + Failure.reason(e));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
