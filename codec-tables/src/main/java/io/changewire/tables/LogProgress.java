package io.changewire.tables;

import io.changewire.BinlogPosition;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How far a table's changes have come in a log. One from before those that are remembered is taken for a replay. That
 * is confirmed when the replay reaches a remembered change or the top, and it must be before anything new applies.
 */
final class LogProgress {
    /** The highest position so far, with the number of changes applied at it and the time of the last. */
    private BinlogPosition top;

    private long appliedAtTop;
    private long topMillis;
    private long latestMillis;

    /** The last position of which a change is not remembered. */
    private @Nullable BinlogPosition forgotten;

    /** Whether changes were skipped only because they are older than those that are remembered. */
    private boolean isUnconfirmed;

    /** Whether a change from below the top has been applied since the top last rose. */
    private boolean hasAppliedLate;

    /** In a replay that has the top position from its start, the changes that it has brought of that; otherwise -1. */
    private long replayedAtTop = -1;

    LogProgress(BinlogPosition top) {
        this.top = top;
    }

    /** For a table that has had all changes up to this one, none of which is remembered. */
    static LogProgress after(Source last) {
        LogProgress log = new LogProgress(last.position().orElseThrow());
        log.forgotten = log.top;
        log.appliedAtTop = Long.MAX_VALUE;
        log.topMillis = LogOrder.millis(last);
        log.latestMillis = log.topMillis;
        return log;
    }

    void sawTime(Source source) {
        latestMillis = Math.max(latestMillis, LogOrder.millis(source));
    }

    void forget(BinlogPosition position) {
        if (forgotten == null || position.compareTo(forgotten) > 0) {
            forgotten = position;
        }
    }

    void checkConfirmed(TableId table) {
        if (isUnconfirmed) {
            throw outOfOrder(table);
        }
    }

    /** A log that was reset has low positions again, at later times. */
    boolean startsAgainAt(Source source) {
        return orderOf(source) < 0 && LogOrder.millis(source) > latestMillis;
    }

    private int orderOf(Source source) {
        return source.position().orElseThrow().compareTo(top);
    }

    private boolean isForgotten(Source source) {
        return forgotten != null && source.position().orElseThrow().compareTo(forgotten) <= 0;
    }

    boolean hasForgotten(Source source) {
        boolean isOld = orderOf(source) < 0 && isForgotten(source);
        if (isOld) {
            isUnconfirmed = true;
            replayedAtTop = 0;
        }
        return isOld;
    }

    /** Decides on a change that is not forgotten. {@code isRepeat} tells whether it is among the recent ones. */
    boolean isReplay(TableId table, Source source, boolean isRepeat, boolean startsRun, boolean hasKey) {
        int order = orderOf(source);
        boolean isReplay = isRepeat;
        if (order < 0) {
            replayedAtTop = isRepeat ? 0 : -1;
            hasAppliedLate |= !isRepeat;
        } else if (order > 0) {
            top = source.position().orElseThrow();
            appliedAtTop = 0;
            replayedAtTop = -1;
            hasAppliedLate = false;
        } else if (isForgotten(source)) {
            // The statements of a compressed transaction share a position, and each later second starts a run.
            boolean startsReplay = startsRun && LogOrder.millis(source) <= topMillis;
            replayedAtTop = startsReplay && (replayedAtTop < 0 || replayedAtTop >= appliedAtTop) ? 0 : replayedAtTop;
            isReplay = replayedAtTop >= 0 ? replayedAtTop++ < appliedAtTop : isRepeat;
        }
        // Under a key, a late change has overwritten the later ones, which a replay must then not skip.
        if (isReplay ? hasKey && hasAppliedLate : isUnconfirmed) {
            throw outOfOrder(table);
        }
        isUnconfirmed = false;
        if (order >= 0 && !isReplay) {
            appliedAtTop++;
            topMillis = LogOrder.millis(source);
        }
        return isReplay;
    }

    private static FoldException outOfOrder(TableId table) {
        return new FoldException(
                table,
                "its changes went back in the log, and they are not a replay of those that came before",
                "if they came through several partitions, tell the fold each one's partition; otherwise start again from a"
                        + " new snapshot");
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(top.file());
        out.writeLong(top.offset());
        out.writeLong(appliedAtTop);
        out.writeLong(topMillis);
        out.writeLong(latestMillis);
        out.writeLong(replayedAtTop);
        out.writeBoolean(isUnconfirmed);
    }

    static LogProgress read(DataInput in) throws IOException {
        LogProgress log = new LogProgress(new BinlogPosition(in.readUTF(), in.readLong()));
        log.forgotten = log.top;
        log.appliedAtTop = in.readLong();
        log.topMillis = in.readLong();
        log.latestMillis = in.readLong();
        log.replayedAtTop = in.readLong();
        log.isUnconfirmed = in.readBoolean();
        return log;
    }
}
