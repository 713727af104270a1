package io.changewire.flink;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.flink.task.EventSettings;
import io.changewire.flink.task.Skips;
import io.changewire.flink.task.Task;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Either;
import org.jspecify.annotations.Nullable;

/** Decodes messages for a DataStream. For one thread. */
final class EventReader {
    private final ChangeDecoder decoder;
    private final Skips skips;

    EventReader(EventSettings settings, Task task) {
        decoder = settings.decoder().newDecoder(task.loader());
        skips = new Skips(settings.onError(), task);
    }

    List<ChangeEvent> read(WireMessage message) {
        return sift(message).events();
    }

    /** The good events, and then one bad message if anything was skipped. */
    List<Either<ChangeEvent, BadMessage>> route(WireMessage message) {
        Result result = sift(message);
        List<Either<ChangeEvent, BadMessage>> records = new ArrayList<>();
        result.events().forEach(event -> records.add(Either.Left(event)));
        if (result.firstFault() != null) {
            records.add(Either.Right(BadMessage.of(message, result.firstFault(), result.skippedRows())));
        }
        return records;
    }

    private Result sift(WireMessage message) {
        List<ChangeEvent> events;
        try {
            events = decoder.decode(message);
        } catch (DecodeException e) {
            skips.skipMessage(e);
            return new Result(List.of(), e, 0);
        }
        List<ChangeEvent> good = new ArrayList<>(events.size());
        DecodeException firstFault = null;
        for (ChangeEvent event : events) {
            try {
                // Values are built when read. A bad one would otherwise fail some later shuffle, on every restart.
                if (event instanceof RowChange change) {
                    change.checkValues();
                }
                good.add(event);
            } catch (DecodeException e) {
                skips.skipRow(e);
                firstFault = firstFault == null ? e : firstFault;
            }
        }
        return new Result(good, firstFault, events.size() - good.size());
    }

    private record Result(
            List<ChangeEvent> events, @Nullable DecodeException firstFault, int skippedRows) {}
}
