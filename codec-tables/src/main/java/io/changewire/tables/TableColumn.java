package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.internal.value.Values;
import io.changewire.tables.ddl.Defaults;
import io.changewire.tables.types.Rewrite;
import io.changewire.tables.types.Widening;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param name its name
 * @param type its type, which also tells whether it is {@linkplain ColumnType#nullable() nullable}
 * @param defaultKnown whether the value that the database gives a row without one is known. It is false for {@code
 *     DEFAULT NOW()}, AUTO_INCREMENT and a generated column, and for a column that was derived from rows.
 * @param defaultValue that value, of the class that the type's kind names. It is null for NULL, and where the default is
 *     not known. A NOT NULL column without a DEFAULT has MySQL's implicit one, such as 0 or empty text.
 */
public record TableColumn(
        String name,
        ColumnType type,
        boolean defaultKnown,
        @Nullable Object defaultValue) {
    public TableColumn {
        requireNonNull(name, "name");
        requireNonNull(type, "type");
        if (!defaultKnown && defaultValue != null) {
            throw new IllegalArgumentException("A default that is not known cannot have a value");
        }
        defaultValue = Values.isolate(defaultValue);
    }

    /** A column whose default is not known. */
    public static TableColumn of(String name, ColumnType type) {
        return new TableColumn(name, type, false, null);
    }

    @Override
    public @Nullable Object defaultValue() {
        return Values.isolate(defaultValue);
    }

    /** Whether this column's type holds every value of the other's, unchanged, as BIGINT holds INT. */
    public boolean holdsAllOf(TableColumn other) {
        return Widening.holds(type, other.type) && Rewrite.of(other.type, type) == Rewrite.NONE;
    }

    TableColumn withUnknownDefault() {
        return of(name, type);
    }

    TableColumn named(String other) {
        return new TableColumn(other, type, defaultKnown, defaultValue);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableColumn that
                && name.equals(that.name)
                && type.equals(that.type)
                && defaultKnown == that.defaultKnown
                && Values.equal(defaultValue, that.defaultValue);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type, defaultKnown, Values.hash(defaultValue));
    }

    @Override
    public String toString() {
        return name + " " + type + (type.nullable().orElse(true) ? "" : " NOT NULL")
                + (defaultValue == null || equals(Defaults.withoutDefault(name, type))
                        ? ""
                        : " DEFAULT " + type.print(defaultValue));
    }
}
