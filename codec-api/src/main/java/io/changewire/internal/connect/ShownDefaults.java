package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.internal.table.Producers;

/** Which defaults Debezium puts in a message's schema. */
public final class ShownDefaults {
    private ShownDefaults() {}

    /** False for the types whose default it never shows, so that a field without one proves nothing. */
    public static boolean include(TableId table, ColumnType type) {
        return switch (type.kind()) {
            case ARRAY, MAP, ROW, GEOMETRY -> false;
            case DECIMAL -> type.scale().isPresent();
            // MySQL's are shown, and only its tables have no schema's name.
            case BINARY -> Producers.isMySql(table);
            // MySQL's BIT(n) is the number that has a length.
            case INT, LONG, BIG_INTEGER -> type.length().isEmpty() || !Producers.isMySql(table);
            default -> true;
        };
    }
}
