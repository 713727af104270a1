package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import io.changewire.sql.FoldInput;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Makes the rows of {@code from_cdc} in one task, and stops where they would no longer tell a table's state. */
final class ChangeRows implements MessageFunction.EventConverter {
    static final Option<Mode> MODE = Option.choice(
                    "changelog-mode",
                    Mode.class,
                    "Whether rows hold both images, or only what it takes to keep a table by its key.")
            .withDefault("all");
    static final Option<Boolean> IGNORE_MISSING_BEFORE = Option.flag(
                    "ignore-missing-before",
                    "Whether to go on after an update whose before-image is unknown, with NULL in its place.")
            .withDefault("false");

    private final ChangelogGuard guard;
    private final boolean upserts;
    private final boolean ignoreMissingBefore;
    private final StructReader images;
    private final int width;
    private final SourceColumn sources = new SourceColumn();
    private final Texts.Repeated databases = new Texts.Repeated();
    private final Texts.Repeated tables = new Texts.Repeated();

    ChangeRows(ChangelogGuard guard, Map<String, String> options, StructType declared, int width) {
        this.guard = guard;
        this.width = width;
        upserts = MODE.valueIn(options).orElseThrow() == Mode.UPSERT;
        ignoreMissingBefore = IGNORE_MISSING_BEFORE.valueIn(options).orElseThrow();
        images = new StructReader(
                declared,
                new ValueReaders(
                        DeclaredColumns.MISSING_COLUMNS.valueIn(options).orElseThrow(), ValueReaders.MICROS_DIGITS));
    }

    @Override
    public void convert(ChangeEvent event, int index, List<InternalRow> rows) {
        guard.check(event);
        guard.checkForeignKeys(event);
        if (event instanceof RowChange change) {
            if (upserts) {
                upsert(change, index, rows);
            } else {
                rows.add(whole(change, index));
            }
        }
    }

    private InternalRow whole(RowChange change, int index) {
        Operation operation = change.operation();
        if (operation == Operation.UPDATE && change.before() == null && !ignoreMissingBefore) {
            throw new ChangelogException(
                    "an update of " + change.table() + " lacks its before-image",
                    "log full rows, or set changelog-mode=upsert to keep a table by its key,"
                            + " or ignore-missing-before=true to go on with before as NULL");
        }
        GenericInternalRow image = images.read(change.row(), change.before());
        return operation == Operation.DELETE
                ? row(operation, change, index, image, null)
                : row(operation, change, index, images.readBefore(change, image), image);
    }

    private void upsert(RowChange change, int index, List<InternalRow> rows) {
        if (change.keyColumns().isEmpty()) {
            throw new ChangelogException(
                    "changelog-mode=upsert needs the key of " + change.table() + ", which the message does not tell",
                    "pass the message's key to from_cdc, or set table-keys");
        }
        RowImage before = change.before();
        if (change.operation() == Operation.DELETE) {
            rows.add(row(Operation.DELETE, change, index, images.readKey(change.row()), null));
            return;
        }
        // Nothing is added before both halves of a change of key have converted.
        InternalRow after = images.read(change.row(), before);
        if (before != null && FoldInput.changesKey(change, change.keyColumns())) {
            rows.add(row(Operation.DELETE, change, index, images.readKey(before), null));
            rows.add(row(Operation.INSERT, change, index, null, after));
        } else {
            rows.add(row(change.operation(), change, index, null, after));
        }
    }

    private InternalRow row(
            Operation operation,
            RowChange change,
            int index,
            @Nullable InternalRow before,
            @Nullable InternalRow after) {
        Object[] row = new Object[width];
        row[0] = Texts.of(operation);
        row[1] = databases.orNull(change.table().database());
        row[2] = tables.orNull(change.table().name());
        row[3] = before;
        row[4] = after;
        row[5] = sources.of(change, change.table(), index);
        return new GenericInternalRow(row);
    }

    /** The values of {@link #MODE}. */
    enum Mode {
        ALL,
        /** A delete holds only its key, an update only its new row, and a change of key is a delete and an insert. */
        UPSERT
    }
}
