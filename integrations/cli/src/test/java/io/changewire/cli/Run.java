package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One run of the command: in this JVM, unless it is a {@link #process}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Run(int status, byte[] out, String err) {
    static Run of(Object... args) {
        return withInput(new byte[0], args);
    }

    /** Exports standard input to a folder. */
    static Run export(Path out, String input, Object... flags) {
        return withInput(
                input,
                Stream.concat(Stream.of("export", "--out", out, "-"), Stream.of(flags))
                        .toArray());
    }

    static Run withInput(String input, Object... args) {
        return withInput(input.getBytes(UTF_8), args);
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

    /** Runs a process that writes little to standard error. */
    static Run process(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        byte[] out = process.getInputStream().readAllBytes();
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, err);
    }

    String text() {
        return new String(out, UTF_8);
    }

    List<String> lines() {
        return text().lines().toList();
    }

    /** The row events of the {@code json} output. */
    List<JsonNode> rows() {
        return lines().stream()
                .map(Samples::parse)
                .filter(event -> event.path("kind").asText().equals("row"))
                .toList();
    }

    /** The column {@code id} of each inserted row. */
    List<Integer> ids() {
        return rows().stream().map(row -> row.at("/after/id").asInt()).toList();
    }

    /** The lines with each run of spaces made one. */
    List<String> words() {
        return lines().stream().map(line -> line.strip().replaceAll(" +", " ")).toList();
    }
}
