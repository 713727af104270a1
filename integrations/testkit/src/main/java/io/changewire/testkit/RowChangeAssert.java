package io.changewire.testkit;

import io.changewire.BinlogPosition;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.TableId;
import java.util.List;
import java.util.TreeSet;
import org.assertj.core.api.AbstractObjectAssert;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on a row change. A table is named as {@link TableId#toString()} spells it, and values are compared as in
 * {@link RowImageAssert#has}.
 */
public final class RowChangeAssert extends AbstractObjectAssert<RowChangeAssert, RowChange> {
    RowChangeAssert(RowChange change) {
        super(change, RowChangeAssert.class);
    }

    public RowChangeAssert isInsertOf(String table) {
        return isOf(Operation.INSERT, table);
    }

    public RowChangeAssert isUpdateOf(String table) {
        return isOf(Operation.UPDATE, table);
    }

    public RowChangeAssert isDeleteOf(String table) {
        return isOf(Operation.DELETE, table);
    }

    public RowChangeAssert hasKeyColumns(String... columns) {
        return check("key columns", actual.keyColumns(), List.of(columns));
    }

    /** Exactly these columns, in any order, are among {@link RowChange#changedColumns()}. */
    public RowChangeAssert hasChanged(String... columns) {
        return check("changed columns", new TreeSet<>(actual.changedColumns()), new TreeSet<>(List.of(columns)));
    }

    public RowChangeAssert hasPosition(String file, long offset) {
        return check("position", actual.source().position().orElse(null), new BinlogPosition(file, offset));
    }

    public RowChangeAssert hasBefore(String column, @Nullable Object value) {
        before().has(column, value);
        return this;
    }

    public RowChangeAssert hasAfter(String column, @Nullable Object value) {
        after().has(column, value);
        return this;
    }

    /** Goes on to the before-image. */
    public RowImageAssert before() {
        return new RowImageAssert(actual.before()).as("%s the before-image of %s", descriptionText(), actual);
    }

    /** Goes on to the after-image. */
    public RowImageAssert after() {
        return new RowImageAssert(actual.after()).as("%s the after-image of %s", descriptionText(), actual);
    }

    private RowChangeAssert isOf(Operation operation, String table) {
        return check("operation and table", actual.operation() + " " + actual.table(), operation + " " + table);
    }

    private RowChangeAssert check(String what, @Nullable Object found, Object expected) {
        if (!expected.equals(found)) {
            throw failureWithActualExpected(
                    found, expected, "Expected %s %s but found %s in %s", what, expected, found, actual);
        }
        return this;
    }

    @Override
    public String toString() {
        return "RowChangeAssert[" + actual + "]";
    }
}
