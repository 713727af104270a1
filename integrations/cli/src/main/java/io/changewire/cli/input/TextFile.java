package io.changewire.cli.input;

import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of settings that a person wrote. */
public final class TextFile {
    private TextFile() {}

    /** Its text, without the byte-order mark that would become part of the first key. */
    public static String read(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw Failure.badUsage("cannot read " + file + ": it is not text in UTF-8");
        } catch (IOException e) {
            throw Failure.badUsage("cannot read " + file + ": " + Failure.reason(e));
        }
    }
}
