package io.changewire.json.bind;

import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.SetterlessProperty;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.internal.table.Producers;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One property of a user's class, with its rules for NULL and for an absent column. */
final class Property {
    private final String name;
    private final List<String> names;
    private final String description;
    private final Target target;
    private final boolean flag;
    private final boolean needsColumn;
    private final boolean mayBeAbsent;
    private final boolean getterOnly;
    private final boolean needsValue;

    Property(ExactMapper mapper, JavaType owner, SettableBeanProperty property, String name, boolean allowsAbsent) {
        JavaType type = property.getType();
        this.name = name;
        names = Stream.concat(
                        Stream.of(name),
                        property.findAliases(mapper.config()).stream().map(PropertyName::getSimpleName))
                .toList();
        description = type.getRawClass().getSimpleName() + " "
                + owner.getRawClass().getSimpleName() + "." + property.getName();
        target = Target.nested(mapper, type, property.getValueDeserializer());
        flag = type.hasRawClass(boolean.class) || type.hasRawClass(Boolean.class);
        Nulls nulls = property.getMetadata().getValueNulls();
        boolean primitive = type.isPrimitive() && nulls != Nulls.SKIP && nulls != Nulls.AS_EMPTY;
        needsColumn = primitive || property.isRequired();
        mayBeAbsent = allowsAbsent || isMarked(property);
        getterOnly = property instanceof SetterlessProperty;
        needsValue = primitive || nulls == Nulls.FAIL;
    }

    /** Jackson drops the annotations of a private field that has a setter but no getter. */
    private static boolean isMarked(SettableBeanProperty property) {
        return property.getAnnotation(MayBeAbsent.class) != null
                || (property.getMember() != null
                        && Stream.of(property.getMember().getDeclaringClass().getDeclaredFields())
                                .anyMatch(field -> field.getName().equals(property.getName())
                                        && field.isAnnotationPresent(MayBeAbsent.class)));
    }

    /** The name by which Jackson knows it. */
    String name() {
        return name;
    }

    /** Its name, then its aliases. */
    List<String> names() {
        return names;
    }

    int columnIn(ColumnMatcher matcher) {
        int column = matcher.find(names);
        // The bean convention names the property of isActive() "active".
        return column < 0 && flag ? matcher.find(List.of("is" + name)) : column;
    }

    /** Why the row cannot feed this property, whatever the value. A column of -1 is one that the schema lacks. */
    @Nullable
    DecodeException refusal(RowImage row, int column) {
        if (column < 0 || !row.isPresent(column)) {
            // A JSON document is whole, so a member that it lacks has no value. A getter alone may compute its list.
            boolean excused = mayBeAbsent || LooseValues.isLoose(row.schema()) || (getterOnly && column < 0);
            return needsColumn || !excused ? missing(row, column) : null;
        }
        return needsValue && row.isNull(column)
                ? new DecodeException(description + " cannot hold NULL")
                        .advise("give the property a class that can be null")
                : null;
    }

    /** Writes name and value, or nothing for an absent column. */
    void write(RowImage row, int column, TokenBuffer out) throws IOException {
        if (column >= 0 && row.isPresent(column)) {
            out.writeFieldName(name);
            target.writeCell(row, column, out);
        }
    }

    private DecodeException missing(RowImage row, int column) {
        DecodeException failure = new DecodeException("the row has no value for " + description + ": the column "
                + (column < 0 ? "is unknown or was not logged" : "was not logged"));
        if (column < 0) {
            failure.advise("check the name");
        }
        if (!Producers.isMySql(row.schema().table())) {
            failure.advise("for a PostgreSQL delete, see the options table-keys and full-row-tables");
        }
        return failure.advise(
                needsColumn
                        ? "only a property that can be null and is not required can be marked @MayBeAbsent"
                        : "mark the property @MayBeAbsent if it may then look like NULL, which would overwrite the"
                                + " column's value if the object is written back");
    }

    @Override
    public String toString() {
        return description;
    }
}
