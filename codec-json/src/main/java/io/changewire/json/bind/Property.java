package io.changewire.json.bind;

import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** One property of a user's class, with its rules for NULL and for an absent column. */
final class Property {
    private final String name;
    private final List<String> names;
    private final String description;
    private final Target target;
    private final boolean flag;
    private final boolean needsColumn;
    private final boolean needsValue;

    Property(ExactMapper mapper, JavaType owner, SettableBeanProperty property, String name) {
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
        needsValue = primitive || nulls == Nulls.FAIL;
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

    /** Writes name and value, or nothing for an absent column. A column of -1 is one that the schema lacks. */
    void write(RowImage row, int column, TokenBuffer out) throws IOException {
        if (column < 0 || !row.isPresent(column)) {
            if (needsColumn) {
                throw new DecodeException(
                                "the row has no value for " + description + ": the column is unknown or was not logged")
                        .advise("check the name, or give the property a class that can be null");
            }
            return;
        }
        if (needsValue && row.isNull(column)) {
            throw new DecodeException(description + " cannot hold NULL")
                    .advise("give the property a class that can be null");
        }
        out.writeFieldName(name);
        target.writeCell(row, column, out);
    }

    @Override
    public String toString() {
        return description;
    }
}
