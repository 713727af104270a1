package io.changewire.cli.export;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.arrow.ArrowBatcher;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every change as a row of its table's file, and the events that are no rows in a file beside them. */
final class ChangeLog implements Content {
    private final ExportFolder folder;
    private final TableFiles files;
    private final OtherEvents others;
    private final ArrowBatcher batcher;
    private @Nullable Message current;

    ChangeLog(Settings settings, ExportFolder folder, TableFiles files) throws IOException {
        this.folder = folder;
        this.files = files;
        others = new OtherEvents(folder.newScratch(), settings.options());
        ArrowBatcher.Builder builder = files.batcher()
                .interleaveSchemas()
                .otherEvents((event, sequence) -> others.write(event, sequence, requireNonNull(current)));
        if (settings.isOfTopic()) {
            builder.offsets();
        }
        if (settings.beforeImages()) {
            builder.beforeImages();
        }
        if (settings.sourceFacts()) {
            builder.sourceFacts();
        }
        batcher = builder.build();
    }

    @Override
    public void add(Message message, List<ChangeEvent> events) {
        current = message;
        files.add(batcher, events, message.partition(), message.offset());
    }

    @Override
    public void finish() throws IOException {
        batcher.close();
        files.finish(true);
        others.close();
        // It appears last, so whoever finds it finds every file.
        folder.name(others.draft(), OtherEvents.FILE);
    }

    @Override
    public void report(Console console) {
        others.report(console);
    }

    @Override
    public void close() throws IOException {
        others.close();
    }
}
