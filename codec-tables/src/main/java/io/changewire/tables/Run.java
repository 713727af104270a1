package io.changewire.tables;

import io.changewire.TableId;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Changes that follow each other at one place in the log, as the rows of one statement do. Equal changes in a run are
 * equal rows, unless a pause in their capture times shows that the producer has restarted.
 */
final class Run {
    final String place;
    private final Change first;
    private Change last;
    private boolean hasRowsLikeFirst;

    /** The fingerprints of the last statement's later rows. A producer can restart at any of those. */
    private final Set<Long> laterRows = new LinkedHashSet<>();

    /** A change's fingerprint, its row number and its capture time. */
    record Change(long fingerprint, int row, long captured) {
        void write(DataOutput out) throws IOException {
            out.writeLong(fingerprint);
            out.writeInt(row);
            out.writeLong(captured);
        }

        static Change read(DataInput in) throws IOException {
            return new Change(in.readLong(), in.readInt(), in.readLong());
        }
    }

    Run(String place, Change first) {
        this.place = place;
        this.first = first;
        last = first;
    }

    /** Whether a restarted producer sends the run again from its start. It throws if that can also be one more equal row. */
    boolean startsAgainWith(TableId table, Change change) {
        boolean startsAgain = change.fingerprint == first.fingerprint && followsPause(change);
        if (startsAgain && hasRowsLikeFirst) {
            throw ResentRows.pausedBetweenEqualRows(table);
        }
        return startsAgain;
    }

    /** Whether a restarted producer has gone back to a row in the middle of the run. */
    boolean hasPassed(Change change) {
        return followsPause(change) && laterRows.contains(change.fingerprint);
    }

    private boolean followsPause(Change change) {
        return ResentRows.isPause(last.captured, change.captured);
    }

    void add(Change change) {
        hasRowsLikeFirst |= change.fingerprint == first.fingerprint;
        if (change.row < last.row) {
            laterRows.clear();
        }
        if (change.row > first.row && change.captured != 0) {
            laterRows.add(change.fingerprint);
        }
        last = change;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(place);
        first.write(out);
        last.write(out);
        out.writeBoolean(hasRowsLikeFirst);
        SavedBytes.writeLast(laterRows, out, (row, unused) -> out.writeLong(row));
    }

    static Run read(DataInputStream in) throws IOException {
        Run run = new Run(in.readUTF(), Change.read(in));
        run.last = Change.read(in);
        run.hasRowsLikeFirst = in.readBoolean();
        run.laterRows.addAll(SavedBytes.readAll(in, DataInput::readLong));
        return run;
    }
}
