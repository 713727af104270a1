package io.changewire.cli.export;

import io.changewire.ChangeEvent;
import io.changewire.arrow.ArrowBatcher;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import java.io.IOException;
import java.util.List;

/** Every change as a row of its table's file, and the events that are no rows in a file beside them. */
final class ChangeLog implements Content {
    private final ExportFolder folder;
    private final TableFiles files;
    private final OtherEvents others;
    private final ArrowBatcher batcher;
    private final ColumnSets columnSets;
    private final Backlog backlog;
    private long sequence;

    ChangeLog(Settings settings, ExportFolder folder, TableFiles files) throws IOException {
        this.folder = folder;
        this.files = files;
        others = new OtherEvents(folder.newScratch(), settings.options());
        columnSets = new ColumnSets(settings.type());
        // Where there is no key, only the old values tell which row an update changed.
        ArrowBatcher.Builder builder = files.batcher()
                .interleaveSchemas()
                .beforeImages(
                        schema -> settings.beforeImages() || schema.keyColumns().isEmpty());
        if (settings.isOfTopic()) {
            builder.offsets();
        }
        if (settings.sourceFacts()) {
            builder.sourceFacts();
        }
        batcher = builder.build();
        backlog = new Backlog(this::batch, folder);
    }

    private void batch(List<ChangeEvent> events, long firstSequence, int partition, long offset) {
        batcher.continueAt(firstSequence);
        files.add(batcher, events, partition, offset);
    }

    @Override
    public void add(Message message, List<ChangeEvent> events) {
        backlog.add(columnSets.widen(events), sequence, message.partition(), message.offset());
        for (int i = 0; i < events.size(); i++) {
            others.offer(events.get(i), sequence + i, message);
        }
        sequence += events.size();
    }

    @Override
    public void finish() throws IOException {
        backlog.drain();
        batcher.close();
        files.finish();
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
