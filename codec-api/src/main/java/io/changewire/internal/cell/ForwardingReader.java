package io.changewire.internal.cell;

import io.changewire.internal.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/** A reader that wraps another, and keeps its shortcuts for the cells that both read alike. */
public abstract class ForwardingReader extends CellReader {
    protected final CellReader usual;

    protected ForwardingReader(CellReader usual) {
        this.usual = usual;
    }

    /** Whether {@link #read} gives just what the wrapped reader gives for this cell. */
    protected abstract boolean isUsual(byte[] bytes, long cell);

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.readText(bytes, cell) : null;
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return isUsual(bytes, cell) && usual.isVerbatim(bytes, cell);
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.isSurelyGood(bytes, cell) : isVerbatim(bytes, cell);
    }

    @Override
    public long readLong(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.readLong(bytes, cell) : NO_LONG;
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int scale) {
        return isUsual(bytes, cell) ? usual.readUnscaled(bytes, cell, scale) : NO_LONG;
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.readLocalMicros(bytes, cell) : NO_LONG;
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.readMicros(bytes, cell) : NO_LONG;
    }

    @Override
    public double readDouble(byte[] bytes, long cell) {
        return isUsual(bytes, cell) ? usual.readDouble(bytes, cell) : Double.NaN;
    }

    @Override
    public boolean copyText(byte[] bytes, long cell, ByteSink target) {
        return isUsual(bytes, cell) && usual.copyText(bytes, cell, target);
    }

    @Override
    public boolean copyBinary(byte[] bytes, long cell, ByteSink target) {
        return isUsual(bytes, cell) && usual.copyBinary(bytes, cell, target);
    }

    @Override
    public boolean hidesNulls() {
        return usual.hidesNulls();
    }
}
