package io.changewire;

import static java.util.Objects.requireNonNull;

/**
 * Where an event sits in one server's binary log. The rows of a log event share a position, and {@link
 * RowChange#rowIndex()} tells them apart.
 *
 * @param file the log's name, such as {@code mysql-bin.000042}
 * @param offset bytes from the start of that file to the log event
 */
public record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
    public BinlogPosition {
        requireNonNull(file, "file");
        if (offset < 0) {
            throw new IllegalArgumentException("Binlog offset must not be negative: " + offset);
        }
    }

    /** Log order. File {@code .1000000} follows {@code .999999}, although it sorts before it as text. */
    @Override
    public int compareTo(BinlogPosition other) {
        int order = Integer.compare(file.length(), other.file.length());
        if (order == 0) {
            order = file.compareTo(other.file);
        }
        return order != 0 ? order : Long.compare(offset, other.offset);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
