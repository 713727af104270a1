package io.changewire.internal.flat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.Source;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.mysql.CanalReaders;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.RepeatedTime;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** GoldenGate's times, which name no zone, and so become instants only under {@code time-zone}. */
public final class GoldenGate {
    /** What {@link #millis} gives for a time that is missing, or whose zone is unknown. */
    public static final long NO_TIME = Long.MIN_VALUE;

    static final String OP_TS = "op_ts";
    static final String CURRENT_TS = "current_ts";
    static final String POS = "pos";
    static final String KEY = "primary_keys";

    /** The ending of the field that tells whether the trail left a column out. */
    static final String IS_MISSING = "_isMissing";

    private final @Nullable CellReader times;

    public GoldenGate(Options options) {
        times = options.find(Options.TIME_ZONE)
                .map(zone -> CanalReaders.of(
                        MySqlType.parse("timestamp"),
                        zone,
                        Options.InvalidDates.NULL,
                        options.get(Options.REPEATED_TIMES)))
                .orElse(null);
    }

    public boolean hasZone() {
        return times != null;
    }

    /** The time in the field of this name, as {@link Source.Builder} takes it. */
    public long millis(String field, @Nullable String text) {
        if (times == null || text == null || text.isEmpty()) {
            return NO_TIME;
        }
        byte[] utf8 = text.getBytes(UTF_8);
        try {
            Object time = times.read(utf8, Cells.span(0, utf8.length));
            if (time instanceof Instant instant) {
                return instant.toEpochMilli();
            }
            return time instanceof RepeatedTime ? Source.Builder.IN_REPEATED_HOUR : NO_TIME;
        } catch (DecodeException e) {
            throw new DecodeException("'" + field + "' is no time in the zone of the option time-zone");
        }
    }
}
