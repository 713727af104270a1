package io.changewire.testkit;

import io.changewire.Column;
import io.changewire.RowImage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractObjectAssert;
import org.jspecify.annotations.Nullable;

/** Assertions on a row, which tell a value, NULL and an absent column apart. */
public final class RowImageAssert extends AbstractObjectAssert<RowImageAssert, RowImage> {
    RowImageAssert(@Nullable RowImage row) {
        super(row, RowImageAssert.class);
    }

    /**
     * The column is present with this value, or NULL for null. A string is compared with {@link RowImage#getString},
     * and anything else with {@link RowImage#get}. An {@code Integer} equals a {@code Long} of the same value; a
     * decimal's scale counts.
     */
    public RowImageAssert has(String column, @Nullable Object value) {
        isNotNull();
        if (!actual.isPresent(column)) {
            throw failure("Expected %s to be %s but it is absent from %s", column, show(value), actual);
        }
        Object found = value instanceof String ? actual.getString(column) : actual.get(column);
        if (!Objects.deepEquals(widen(found), widen(value))) {
            throw failureWithActualExpected(
                    found, value, "Expected %s to be %s but found %s", column, show(value), show(found));
        }
        return this;
    }

    /** These columns were not logged, or are unknown. */
    public RowImageAssert lacks(String... columns) {
        isNotNull();
        List<String> present = Stream.of(columns).filter(actual::isPresent).toList();
        if (!present.isEmpty()) {
            throw failure("Expected %s to be absent from %s", present, actual);
        }
        return this;
    }

    /** Exactly these columns are present, each with its value as in {@link #has}. */
    public RowImageAssert hasExactly(Map<String, ? extends @Nullable Object> values) {
        values.forEach(this::has);
        isNotNull();
        return lacks(actual.schema().columns().stream()
                .map(Column::name)
                .filter(name -> !values.containsKey(name))
                .toArray(String[]::new));
    }

    private static @Nullable Object widen(@Nullable Object value) {
        return value instanceof Integer number ? (Object) number.longValue() : value;
    }

    private String show(@Nullable Object value) {
        return value == null
                ? "NULL"
                : info.representation().toStringOf(value) + " ("
                        + value.getClass().getSimpleName() + ")";
    }

    @Override
    public String toString() {
        return "RowImageAssert[" + actual + "]";
    }
}
