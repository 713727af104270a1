package io.changewire.tables.ddl;

import static java.util.Locale.ROOT;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.Producers;
import java.util.List;

/** The names and types of the databases that have schemas: Oracle, SQL Server, Db2 and PostgreSQL. */
final class StandardSql {
    private StandardSql() {}

    /** Takes a name. Unlike MySQL, such a database may fold one without quotes, and the producer's name for a table shows how. */
    static String name(SqlWords words, TableId spelled) {
        String token = words.token();
        String name = words.name();
        if (Producers.isMySql(spelled) || !name.equals(token)) {
            return name;
        }
        for (String part : List.of(spelled.name(), spelled.schema(), spelled.database())) {
            if (part.equalsIgnoreCase(name)) {
                return part;
            }
        }
        return spelled.schema().equals(spelled.schema().toUpperCase(ROOT)) ? name.toUpperCase(ROOT) : name;
    }

    /**
     * The type for a declaration. A name such as DATE or FLOAT means another thing in each database, and its values
     * depend on the connector, so its kind is left for the rows to tell.
     */
    static ColumnType type(String declared) {
        String asInMySql = declared.toLowerCase(ROOT)
                .replaceFirst("^number\\(", "decimal(")
                .replaceFirst("^n?varchar2", "varchar")
                .replaceFirst("^n?clob$", "longtext")
                .replaceFirst(" (byte|char)\\)", ")");
        MySqlType type = MySqlType.parse(asInMySql);
        boolean meansTheSame = switch (type.family()) {
            case SMALLINT, INT, BIGINT, CHAR, VARCHAR, TEXT -> true;
            case DECIMAL -> type.columnType(null).precision().isPresent();
            default -> false;
        };
        return (meansTheSame ? type.columnType(null).toBuilder() : ColumnType.builder(ColumnType.Kind.ANY))
                .declared(declared)
                .build();
    }
}
