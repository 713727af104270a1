package io.changewire.internal.guard;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.EncodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.internal.cache.Pool;
import io.changewire.spi.EncoderProvider;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a provider's encoder safe between threads, and refuses the kinds of event that it has no place for. */
public final class GuardedEncoder implements ChangeEncoder {
    private final Options options;
    private final Pool<ChangeEncoder> encoders;
    private final @Nullable UnnamedColumns unnamedColumns;
    private final Set<ChangeEvent.Kind> supported = EnumSet.allOf(ChangeEvent.Kind.class);

    public GuardedEncoder(EncoderProvider provider, Options options) {
        this.options = options;
        boolean needsWholeRows = provider.options().contains(PartialRows.OPTION) && !options.get(PartialRows.OPTION);
        unnamedColumns = needsWholeRows ? new UnnamedColumns(options.format()) : null;
        encoders = new Pool<>(provider.encoders(options));
        encoders.apply(first -> supported.removeIf(kind -> !first.supports(kind)));
    }

    @Override
    public boolean supports(ChangeEvent.Kind kind) {
        return supported.contains(kind);
    }

    @Override
    public List<WireMessage> encode(List<? extends ChangeEvent> events) {
        for (ChangeEvent event : events) {
            if (!supports(event.kind())) {
                throw new EncodeException(
                        options.format(),
                        "the format has no place for an event of kind " + event.kind()
                                + (event.changesNothing()
                                        ? "; it changes nothing, so leave it out"
                                        : "; a copy of the table can go out of date without it, so write another format, such as json"));
            }
        }
        if (unnamedColumns != null) {
            events.forEach(unnamedColumns::check);
        }
        return encoders.apply(encoder -> encoder.encode(events));
    }

    @Override
    public String toString() {
        return options.toString();
    }
}
