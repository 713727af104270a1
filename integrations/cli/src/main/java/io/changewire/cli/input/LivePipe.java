package io.changewire.cli.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A pipe that has the output flushed before it waits, so that a live stream's events show. A busy pipe runs dry for a
 * moment all the time, and a flush stalls every thread, so there is at most one in each interval.
 */
final class LivePipe extends FilterInputStream {
    private static final long INTERVAL = Duration.ofMillis(50).toNanos();
    private static final long PAUSE = Duration.ofMillis(1).toNanos() / 10;

    private final Runnable flush;
    private long nextFlush = System.nanoTime();
    private boolean ended;

    LivePipe(InputStream in, Runnable flush) {
        super(in);
        this.flush = flush;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (ended) {
            return -1;
        }
        while (in.available() == 0) {
            if (System.nanoTime() - nextFlush >= 0) {
                flush.run();
                nextFlush = System.nanoTime() + INTERVAL;
                break;
            }
            LockSupport.parkNanos(PAUSE);
        }
        int count = in.read(buffer, offset, length);
        ended = count < 0;
        return count;
    }
}
