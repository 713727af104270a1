package io.changewire.json.canal;

import io.changewire.DecodeException;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.ForwardingReader;
import org.jspecify.annotations.Nullable;

/** Reads as Canal spells, in a message that bears another producer's marks. Where that fails, it names the option. */
final class DoubtfulReader extends ForwardingReader {
    private final Dialect suspected;

    DoubtfulReader(CellReader canal, Dialect suspected) {
        super(canal);
        this.suspected = suspected;
    }

    @Override
    public @Nullable Object read(byte[] bytes, long cell) {
        Object value;
        try {
            value = usual.read(bytes, cell);
        } catch (DecodeException e) {
            throw e.advise(suspected.advice());
        }
        if (value instanceof byte[] && EncodedBinaryReader.isList(bytes, cell)) {
            throw suspected.refusal();
        }
        return value;
    }

    @Override
    protected boolean isUsual(byte[] bytes, long cell) {
        return true;
    }

    /** A list of numbers is another producer's binary value. */
    @Override
    public boolean copyBinary(byte[] bytes, long cell, ByteSink target) {
        return !EncodedBinaryReader.isList(bytes, cell) && usual.copyBinary(bytes, cell, target);
    }

    /** Only text that cannot fail, since a failure must gain the advice. */
    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        return isVerbatim(bytes, cell) ? TEXT.readText(bytes, cell) : null;
    }
}
