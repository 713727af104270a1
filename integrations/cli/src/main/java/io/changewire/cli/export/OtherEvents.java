package io.changewire.cli.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Text;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.ChangelogGuard;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * The file of a change log's events that are no rows, such as DDL and TRUNCATEs. It is JSON, so that a pattern for the tables'
 * files never takes it in.
 */
final class OtherEvents implements Closeable {
    static final String FILE = "_events.jsonl";

    /** An XA transaction's rows come when it is prepared, and a rollback takes them back without sending any. */
    private static final Set<TransactionMark.Type> XA_MARKS =
            Set.of(TransactionMark.Type.PREPARE, TransactionMark.Type.ROLLBACK);

    private final ChangelogGuard guard;
    private final Path draft;
    private final JsonGenerator json;
    private long affectingRows;

    /** The options are the decoder's, whose filters tell which tables matter. */
    OtherEvents(Path draft, Map<String, String> options) throws IOException {
        guard = new ChangelogGuard(options);
        this.draft = draft;
        json = new JsonFactory().createGenerator(Files.newOutputStream(draft)).setRootValueSeparator(null);
    }

    Path draft() {
        return draft;
    }

    /** Writes the event if it says something about the rows that they do not. */
    void offer(ChangeEvent event, long sequence, Message message) {
        if (event instanceof SchemaChange change) {
            write(event, change.sql(), sequence, message);
        } else if (event instanceof Truncate truncate) {
            write(event, truncate.sql(), sequence, message);
        } else if (event instanceof Statement statement && statement.rowsMissing()) {
            write(event, statement.sql(), sequence, message);
        } else if (event instanceof TransactionMark mark && XA_MARKS.contains(mark.type())) {
            write(event, ("XA " + mark.type() + " " + mark.id()).strip(), sequence, message);
        }
    }

    private void write(ChangeEvent event, String sql, long sequence, Message message) {
        // This can throw, which must not leave half a line.
        String time = event.source().time().map(Instant::toString).orElse(null);
        try {
            json.writeStartObject();
            json.writeNumberField("_seq", sequence);
            if (message.partition() >= 0) {
                json.writeNumberField("_partition", message.partition());
                json.writeNumberField("_offset", message.offset());
            }
            json.writeStringField("kind", Text.word(event.kind()));
            json.writeStringField("database", event.table().database());
            json.writeStringField("schema", event.table().schema());
            json.writeStringField("table", event.table().name());
            json.writeStringField("time", time);
            boolean affectsRows = affectsRows(event);
            affectingRows += affectsRows ? 1 : 0;
            json.writeBooleanField("affects_rows", affectsRows);
            json.writeStringField("sql", sql);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the rows alone no longer tell a table's state. */
    private boolean affectsRows(ChangeEvent event) {
        try {
            guard.check(event);
            guard.checkForeignKeys(event);
            return false;
        } catch (ChangelogException e) {
            return true;
        }
    }

    /** Warns a user who would take the tables' files for the whole story. */
    void report(Console console) {
        if (affectingRows > 0) {
            console.report(FILE + " has " + Text.count(affectingRows, "event") + ", such as a TRUNCATE or a DROP, whose"
                    + " effect on rows is in no table's file; --latest gives the tables as they stand");
        }
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
