package io.changewire.cli.export;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.EncodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.UnavailableException;
import io.changewire.arrow.ArrowBatcher;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.tables.FoldException;
import io.changewire.tables.LatestState;
import io.changewire.tables.TableStructure;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Each table as it stands at the end of the input. */
final class LatestRows implements Content {
    private static final int MESSAGES_BETWEEN_CHECKS = 256;

    private final TableFiles files;
    private final HeapGauge heap = new HeapGauge();
    private LatestState state = new LatestState();
    private long messages;

    LatestRows(TableFiles files) {
        this.files = files;
    }

    /** The fold keeps rows without reading them, so a bad value would surface only at the end, with no place to name. */
    @Override
    public void prepare(List<ChangeEvent> events) {
        TableFiles.checkValues(events);
    }

    @Override
    public void add(Message message, List<ChangeEvent> events) {
        try {
            for (ChangeEvent event : events) {
                if (message.partition() < 0) {
                    state.add(event);
                } else {
                    state.add(event, message.partition());
                }
            }
        } catch (FoldException e) {
            throw Failure.badData(message.where() + ": " + e.getMessage());
        } catch (OutOfMemoryError e) {
            throw tooLarge();
        }
        if ((++messages % MESSAGES_BETWEEN_CHECKS == 0 || events.size() > MESSAGES_BETWEEN_CHECKS) && heap.isFull()) {
            throw tooLarge();
        }
    }

    private Failure tooLarge() {
        state = new LatestState();
        return Failure.badData(
                "the tables' rows do not fit in memory; give Java a larger heap, as with"
                        + " JAVA_OPTS=-Xmx16g, export fewer tables with --include-tables, or use Spark (docs/spark.md, \"Keeping a table by its key\")");
    }

    @Override
    public void finish() {
        try {
            ArrowBatcher batcher = files.batcher().tableColumnsOnly().build();
            for (TableStructure table : state.tables()) {
                if (!table.columns().isEmpty()) {
                    write(table, batcher);
                }
            }
            files.finish();
        } catch (FoldException | EncodeException | UnavailableException e) {
            throw Failure.badData(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError e) {
            throw tooLarge();
        }
    }

    private void write(TableStructure table, ArrowBatcher batcher) {
        RowSchema schema = table.toSchema();
        files.open(schema, batcher.arrowSchema(schema));
        IdentityHashMap<RowSchema, Optional<CellSchema>> views = new IdentityHashMap<>();
        for (RowImage row : state.rows(table.table())) {
            Optional<CellSchema> view = views.computeIfAbsent(row.schema(), own -> view(own, schema));
            RowImage typed = view.isPresent() ? CellRow.of(row).under(view.get()) : copy(row, schema);
            files.add(batcher, List.of(RowChange.insert(typed).build()), -1, -1);
        }
        batcher.flush();
    }

    /** The table's schema with the readers of a message's, if they give values that suit the table as it is now. */
    private static Optional<CellSchema> view(RowSchema own, RowSchema table) {
        CellReader[] readers = new CellReader[own.size()];
        for (int column = 0; column < readers.length; column++) {
            ColumnType was = own.column(column).type();
            ColumnType is = table.column(column).type();
            boolean isNested = is.element().isPresent() || is.fields().isPresent();
            if (isNested
                    ? !was.equals(is)
                    : was.kind() != is.kind() || !was.scale().equals(is.scale())) {
                return Optional.empty();
            }
            readers[column] = CellSchema.of(own).reader(column);
        }
        return Optional.of(new CellSchema(table.toBuilder(), readers));
    }

    private static RowImage copy(RowImage row, RowSchema schema) {
        RowImage.Builder copy = RowImage.builder(schema);
        for (int column = 0; column < row.size(); column++) {
            copy.set(column, row.get(column));
        }
        return copy.build();
    }

    @Override
    public void report(Console console) {
        state.tables().stream()
                .filter(table -> table.key().isEmpty() && !table.declared())
                .findFirst()
                .ifPresent(table -> console.report("no key is known, first for " + Text.name(table.table())
                        + ", so a message that came twice counts twice; name the keys in the option table-keys"));
    }

    @Override
    public void close() {
        state = new LatestState();
    }
}
