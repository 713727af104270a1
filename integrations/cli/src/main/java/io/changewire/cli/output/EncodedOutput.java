package io.changewire.cli.output;

import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.cli.input.Message;
import io.changewire.cli.pipeline.Output;
import java.io.IOException;
import java.util.List;

/** Writes events as a file of one format. */
public record EncodedOutput(EventWriter writer) implements Output {
    @Override
    public boolean accepts(ChangeEvent event) {
        return writer.supports(event.kind());
    }

    @Override
    public EventWriter.Prepared prepare(Message message, List<ChangeEvent> events) {
        return writer.prepare(events);
    }

    @Override
    public void flush() throws IOException {
        writer.flush();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
