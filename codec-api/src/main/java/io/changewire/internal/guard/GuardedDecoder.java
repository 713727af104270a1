package io.changewire.internal.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.Providers;
import io.changewire.RowChange;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import io.changewire.internal.cache.Pool;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.error.Accident;
import io.changewire.internal.hiding.HiddenColumns;
import io.changewire.internal.hiding.HidingDecoder;
import io.changewire.internal.table.TableFacts;
import io.changewire.internal.table.TableFilter;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Gives every provider's decoder the contract of {@link ChangeDecoder}: threads, tombstones, limits, filters, errors. */
public final class GuardedDecoder implements ChangeDecoder {
    private static final Pattern JSON_NULL = Pattern.compile("\\s*null\\s*");
    private static final int LONGEST_JSON_NULL = 16;

    private final DecoderProvider provider;
    private final Recognizer recognizer;
    private final Options options;
    private final int maxMessageBytes;
    private final int maxColumns;
    private final TableFilter filter;
    private final Pool<MessageDecoder> decoders;

    public GuardedDecoder(DecoderProvider provider, Providers providers, Map<String, String> given) {
        Options parsed = Options.ofDecoder(providers, provider.format(), given);
        this.provider = provider;
        recognizer = new Recognizer(providers.decoders());
        options = parsed;
        maxMessageBytes = parsed.get(Limits.MAX_MESSAGE_BYTES);
        maxColumns = parsed.get(Limits.MAX_COLUMNS);
        filter = TableFilter.of(parsed);
        Supplier<MessageDecoder> plain = provider.decoders(parsed);
        TableFacts facts = new TableFacts(parsed);
        Supplier<MessageDecoder> informed =
                facts.isEmpty() ? plain : () -> new InformedDecoder(plain.get(), facts, parsed);
        HiddenColumns hidden = new HiddenColumns(parsed);
        decoders = new Pool<>(
                HiddenColumns.areIn(parsed) ? () -> new HidingDecoder(informed.get(), hidden, parsed) : informed);
    }

    public static boolean isTombstone(WireMessage message) {
        int length = message.length();
        return length == 0
                || (length <= LONGEST_JSON_NULL
                        && mayEndJsonNull(message.array()[message.end() - 1])
                        && JSON_NULL
                                .matcher(new String(message.array(), message.offset(), length, ISO_8859_1))
                                .matches());
    }

    private static boolean mayEndJsonNull(byte last) {
        return last == 'l' || Character.isWhitespace(last);
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) {
        if (isTombstone(message) && (message.length() == 0 || !provider.takesNullTextAsData(message, options))) {
            return List.of();
        }
        return decodeEvenTombstone(message);
    }

    List<ChangeEvent> decodeEvenTombstone(WireMessage message) {
        if (message.length() > maxMessageBytes) {
            throw Limits.messageTooLong(maxMessageBytes).inFormat(options.format());
        }
        Pool<MessageDecoder>.Lease lease = decoders.take();
        boolean trusted = true;
        try {
            // A span cannot point beyond the first gigabyte of an array.
            return screen(lease.instance.decode(message.end() > Cells.MAX_BYTES ? message.copy() : message));
        } catch (DecodeException e) {
            throw explain(e, message);
        } catch (UnavailableException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The decoder did not expect this, so its state may be broken.
            trusted = false;
            throw explain(withoutItsText(e), message);
        } finally {
            lease.end(trusted);
        }
    }

    private List<ChangeEvent> screen(List<ChangeEvent> events) {
        for (int i = 0; i < events.size(); i++) {
            ChangeEvent event = events.get(i);
            if (event instanceof RowChange change && change.row().size() > maxColumns) {
                throw Limits.tooManyColumns(maxColumns).in(change.table());
            }
        }
        return filter.apply(events);
    }

    /** A library's message can quote a row value, so only the class and the stack of its exception are kept. */
    private static DecodeException withoutItsText(Exception e) {
        DecodeException failure =
                new DecodeException("the decoder failed with " + e.getClass().getName());
        failure.setStackTrace(e.getStackTrace());
        failure.addSuppressed(new Accident(e.getClass()));
        return failure;
    }

    private DecodeException explain(DecodeException e, WireMessage message) {
        List<String> candidates = recognizer.recognizing(message).stream()
                .map(DecoderProvider::format)
                .toList();
        if (!candidates.isEmpty() && !candidates.contains(options.format())) {
            e.advise("these bytes look like " + String.join(" or ", candidates));
        }
        return e.inFormat(options.format());
    }

    @Override
    public String toString() {
        return options.toString();
    }
}
