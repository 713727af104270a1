package io.changewire.json.debezium;

import io.changewire.ColumnType.Kind;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.internal.connect.ConnectType;
import io.changewire.internal.connect.ConnectType.Literal;
import io.changewire.internal.connect.ConnectTypes;
import io.changewire.internal.connect.PostgresType;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.table.Producers;
import io.changewire.json.table.ColumnTypes;
import io.changewire.json.table.TypedReader;
import java.util.List;
import java.util.Optional;

/** Reads a column of {@code column-types} as its database's connector spells that type under default settings. */
final class GivenTypes {
    private GivenTypes() {}

    /** A name that both databases have means MySQL's type only in a table without a schema, as MySQL's tables are. */
    static TypedReader reader(TableId table, String column, String declared, Options options) {
        Optional<MySqlType> mySql = ColumnTypes.inMySql(declared);
        Optional<PostgresType> postgres =
                mySql.isPresent() && Producers.isMySql(table) ? Optional.empty() : PostgresType.parse(declared);
        Field field = postgres.map(type -> field(column, type))
                .orElseGet(() -> field(column, ConnectTypes.byDefault(mySql.orElseThrow())));
        TypedReader reader = FieldReader.of(field, options);
        if (reader.type().kind() == Kind.DECIMAL) {
            return new TypedReader(reader.type(), new GivenDecimalReader(reader));
        }
        return reader.type().kind() == Kind.DATETIME
                ? new TypedReader(reader.type(), new GivenDateTimeReader(reader.reader(), postgres.isEmpty()))
                : reader;
    }

    private static Field field(String name, PostgresType type) {
        return type.isArray()
                ? new Field(name, Field.ARRAY, null, List.of(field("", type.values())))
                : field(name, type.values());
    }

    private static Field field(String name, ConnectType type) {
        return Field.of(name, type, type.literal() == Literal.STRUCT ? Field.partsOf(type) : List.of());
    }
}
