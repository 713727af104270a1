package io.changewire.cli.export;

import java.io.IOException;

/** Lays out a file from the batches that are loaded, one after another, into the vectors that it was made with. */
public interface BatchWriter {
    /** Takes the rows that the vectors hold now. */
    void writeBatch() throws IOException;

    /** Writes what it holds back. Until the next batch it keeps only what the file's footer needs. */
    void endGroup() throws IOException;

    /** Writes the footer, after the last group's end. */
    void finish() throws IOException;
}
