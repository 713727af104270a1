package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Stream;

/** One run of the command, in this JVM. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Run(int status, byte[] out, String err) {
    static Run of(Object... args) {
        return withInput(new byte[0], args);
    }

    static Run withInput(byte[] input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new ByteArrayInputStream(input),
                out,
                err,
                Stream.of(args).map(String::valueOf).toArray(String[]::new));
        return new Run(status, out.toByteArray(), err.toString(UTF_8));
    }

    List<String> lines() {
        return new String(out, UTF_8).lines().toList();
    }
}
