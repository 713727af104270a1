package io.changewire.internal.guard;

import io.changewire.Column;
import io.changewire.EncodeException;
import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The rules for encoders whose format can tell that a column is absent only by leaving it out. */
public final class PartialRows {
    /** For a format that has readers, such as Flink's, which take a missing column for NULL. */
    public static final Option<Boolean> OPTION = Option.flag(
                    "partial-rows",
                    "Whether to write a row without the columns that the database did not log. Flink's own formats read them as NULL.")
            .withDefault("false");

    private static final String WHY_REFUSED =
            " for this change, and readers such as Flink's would take it for NULL; have the"
                    + " database log whole rows, or set partial-rows=true if your readers tell a missing column from NULL";

    private PartialRows() {}

    static EncodeException notLogged(String format, TableId table, String column) {
        return new EncodeException(format, table, column, "the column was not logged" + WHY_REFUSED);
    }

    /** Whether each image that the change has holds every column of its schema. */
    public static boolean fillsSchema(RowChange change) {
        return firstAbsent(change) < 0;
    }

    /**
     * For a format that declares {@link #OPTION}, and tells no positions.
     *
     * @throws EncodeException if the change lacks a column and the option is off, or as {@link #checkKeyChange} does
     */
    public static void check(RowChange change, Options options) {
        RowSchema schema = change.schema();
        int absent = firstAbsent(change);
        int size = schema.size();
        if (absent < 0 && size > 0 && schema.column(size - 1).position() < size) {
            return;
        }
        if (!options.get(OPTION)) {
            throw absent < 0
                    ? new EncodeException(
                            options.format(), "a column of " + schema.table() + " was not logged" + WHY_REFUSED)
                    : notLogged(
                            options.format(),
                            schema.table(),
                            schema.column(absent).name());
        }
        checkKeyChange(change, options.format(), false);
    }

    /**
     * Refuses an update of the key that {@link RowChange#splitKeyChange()} refuses now, and would accept once read back.
     *
     * @param tellsPositions whether the format writes each column's place in its table
     */
    public static void checkKeyChange(RowChange change, String format, boolean tellsPositions) {
        if (change.operation() == Operation.UPDATE
                && !canSplit(change)
                && canSplit(asReadBack(change, tellsPositions))) {
            throw new EncodeException(
                    format,
                    "an update of the key of " + change.table() + " lacks a column, which the message cannot show, so"
                            + " a reader would move the row without it; have the database log whole rows");
        }
    }

    private static int firstAbsent(RowChange change) {
        RowImage row = change.row();
        RowImage before = change.before();
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column) || (before != null && !before.isPresent(column))) {
                return column;
            }
        }
        return -1;
    }

    private static boolean canSplit(RowChange change) {
        try {
            change.splitKeyChange();
            return true;
        } catch (NoSuchElementException e) {
            return false;
        }
    }

    /** The update without the columns that neither image holds. Only the key keeps its values. */
    private static RowChange asReadBack(RowChange update, boolean tellsPositions) {
        RowImage before = update.before();
        IntPredicate isWritten =
                column -> update.row().isPresent(column) || (before != null && before.isPresent(column));
        RowSchema.Builder written = RowSchema.builder(update.table()).key(update.keyColumns());
        IntStream.range(0, update.schema().size()).filter(isWritten).forEach(index -> {
            Column column = update.schema().column(index);
            if (tellsPositions) {
                written.column(column);
            } else {
                written.column(column.name(), column.type());
            }
        });
        RowSchema schema = written.build();
        return RowChange.update(before == null ? null : outline(before, schema), outline(update.row(), schema))
                .build();
    }

    private static RowImage outline(RowImage image, RowSchema schema) {
        RowImage.Builder outline = RowImage.builder(schema);
        for (Column column : schema.columns()) {
            if (image.isPresent(column.name())) {
                outline.set(
                        column.name(), schema.keyColumns().contains(column.name()) ? image.get(column.name()) : null);
            }
        }
        return outline.build();
    }
}
