package io.changewire.cli.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** Lays out a file from batches of rows. */
public interface BatchWriter {
    /** Takes a batch's columns, as {@link Values#unpack} gives them. */
    void write(List<Values> batch) throws IOException;

    /** Writes what it holds back. Until the next batch it keeps only what the file's footer needs. */
    void endGroup() throws IOException;

    /** Writes the footer, after the last group's end. */
    void finish() throws IOException;

    /**
     * Copies the file that this writer has finished, with other values in some lists of text.
     *
     * @param replacements those columns, for each batch that the file was given
     */
    void copy(Path finished, Iterator<List<Values>> replacements, OutputStream out) throws IOException;
}
