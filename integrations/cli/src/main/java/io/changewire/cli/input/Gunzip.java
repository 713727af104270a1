package io.changewire.cli.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Inflates gzip files laid end to end. The JDK's stream alone ends silently where one is followed by anything else. */
final class Gunzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final CountingStream compressed;
    private long givenToInflater;

    Gunzip(InputStream in, int bufferBytes) throws IOException {
        this(new CountingStream(in), bufferBytes);
    }

    private Gunzip(CountingStream compressed, int bufferBytes) throws IOException {
        super(neverIdle(compressed), bufferBytes);
        this.compressed = compressed;
    }

    /** The JDK takes a pause in a pipe between two files for the end, unless bytes seem available. */
    private static InputStream neverIdle(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int available() {
                return 1;
            }
        };
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        givenToInflater = compressed.count();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        // By then the JDK has read the trailer, and has tried to read another header.
        if (count < 0 && inf.getRemaining() + compressed.count() - givenToInflater > TRAILER_BYTES) {
            throw new ZipException("bytes that are not gzip follow the compressed data");
        }
        return count;
    }

    /** The JDK claims to have bytes until the end, on which a buffer would wait for a pipe instead of returning. */
    @Override
    public int available() {
        return 0;
    }
}
