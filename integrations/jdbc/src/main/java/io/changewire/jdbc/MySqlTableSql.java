package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;

import io.changewire.ColumnType;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.table.Producers;
import io.changewire.jdbc.TargetType.Family;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** MySQL's DDL. */
final class MySqlTableSql implements TableSql {
    private static final String OWN_INDEX = "changewire_";
    private static final int LONGEST_PREFIX = 32;
    private static final int BYTES_OF_CHARACTER = 4;
    /** InnoDB's key has 3,072 bytes. */
    private static final int CHARACTERS_OF_KEY = 768;
    /** What a part of a key can take if it is not text or binary. */
    private static final int CHARACTERS_OF_FIXED_PART = 8;
    /** A row has 65,535 bytes, which its key and its columns of fixed size need too. */
    private static final int CHARACTERS_OF_ROW = 12_000;
    /** InnoDB keeps a column of at most 255 bytes in a page, of which a row has 8,126 bytes. */
    private static final int CHARACTERS_IN_PAGE = 1_000;

    private static final int MOST_BYTES_IN_PAGE = 255;

    private final Dialect dialect;
    private final String collation;

    MySqlTableSql(Dialect dialect, String collation) {
        this.dialect = dialect;
        this.collation = collation;
    }

    @Override
    public String type(TableStructure structure, TableColumn column) {
        boolean isKey = structure.key().contains(column.name());
        int room = isKey ? roomInKey(structure, column) : roomInRow(structure, column);
        return MySqlTypes.holding(column.type(), Producers.isMySql(structure.table()), room, isKey);
    }

    /** Each part has its declared length if all fit, and otherwise an equal share. */
    private static int roomInKey(TableStructure structure, TableColumn column) {
        List<ColumnType> parts = structure.columns().stream()
                .filter(part -> structure.key().contains(part.name()) && MySqlTypes.varies(part.type()))
                .map(TableColumn::type)
                .toList();
        int room =
                CHARACTERS_OF_KEY - CHARACTERS_OF_FIXED_PART * (structure.key().size() - parts.size());
        long wanted = parts.stream()
                .mapToLong(part -> part.length().orElse(CHARACTERS_OF_KEY))
                .sum();
        return wanted <= room ? column.type().length().orElse(room) : room / parts.size();
    }

    /** What the columns before this one leave. The source's table can have had a character set of single bytes. */
    private static int roomInRow(TableStructure structure, TableColumn column) {
        int row = CHARACTERS_OF_ROW;
        int page = CHARACTERS_IN_PAGE;
        for (TableColumn other : structure.columns()) {
            int length = MySqlTypes.lengthOf(other.type());
            boolean inPage = length <= MOST_BYTES_IN_PAGE / BYTES_OF_CHARACTER;
            int room = inPage ? Math.min(row, page) : row;
            if (other.name().equals(column.name())) {
                return room;
            }
            if (length <= room) {
                row -= length;
                page -= inPage ? length : 0;
            }
        }
        return 0;
    }

    @Override
    public String bytesType() {
        return "longblob";
    }

    @Override
    public List<Sql> create(String table, String definitions, String comment) {
        return List.of(Sql.of("CREATE TABLE IF NOT EXISTS " + dialect.table(table) + " (" + definitions
                + ") ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=" + collation + " COMMENT='"
                + comment + "'"));
    }

    /** Older servers give a TIMESTAMP that is not declared NULL the time of each update. */
    @Override
    public String define(String column, String type) {
        return dialect.quote(column) + " " + type + (type.startsWith("timestamp") ? " NULL" : "");
    }

    @Override
    public String defineKey(String column, String type) {
        return dialect.quote(column) + " " + type + " NOT NULL" + (type.startsWith("timestamp") ? " DEFAULT 0" : "");
    }

    @Override
    public Sql addColumn(String table, String column, String type, Place place) {
        return dialect.alter(table, "ADD COLUMN " + define(column, type) + place(place));
    }

    @Override
    public List<Sql> modifyColumn(TargetTable table, TargetColumn column, String type, Place place) {
        String definition =
                table.key().contains(column.name()) ? defineKey(column.name(), type) : define(column.name(), type);
        return List.of(dialect.alter(
                table.name(), withoutOwnIndexes(table, column) + "MODIFY COLUMN " + definition + place(place)));
    }

    @Override
    public Sql addIndex(TargetTable table, List<TargetColumn> columns) {
        int number = 1;
        while (table.indexes().containsKey(OWN_INDEX + number)) {
            number++;
        }
        return dialect.alter(
                table.name(), "ADD INDEX " + OWN_INDEX + number + " (" + join(columns, ", ", this::indexed) + ")");
    }

    private String indexed(TargetColumn column) {
        Family family = column.type().family();
        int length = MySqlType.parseDescribed(column.declared())
                .columnType(null)
                .length()
                .orElse(Integer.MAX_VALUE);
        boolean isLong = (family == Family.TEXT || family == Family.BINARY) && length > LONGEST_PREFIX;
        return dialect.column(column) + (isLong ? "(" + LONGEST_PREFIX + ")" : "");
    }

    /** An index may not suit its column's new type. It is made again when it is next needed. */
    private String withoutOwnIndexes(TargetTable table, TargetColumn column) {
        return table.indexes().entrySet().stream()
                .filter(index ->
                        index.getKey().startsWith(OWN_INDEX) && index.getValue().contains(column.name()))
                .map(index -> "DROP INDEX " + dialect.quote(index.getKey()) + ", ")
                .collect(Collectors.joining());
    }

    private String place(Place place) {
        return place.first() ? " FIRST" : place.after() == null ? "" : " AFTER " + dialect.quote(place.after());
    }

    @Override
    public Sql changeKey(TargetTable table, TableStructure structure) {
        List<String> clauses = new ArrayList<>();
        if (table.keyName() != null) {
            clauses.add("DROP PRIMARY KEY");
        }
        for (TableColumn column : structure.columns()) {
            TargetColumn target = table.column(column.name());
            boolean varies = target != null
                    && (target.type().family() == Family.TEXT
                            || target.declared().endsWith("blob"));
            if (varies && table.isOwn() && structure.key().contains(column.name())) {
                clauses.add("MODIFY COLUMN " + defineKey(column.name(), type(structure, column)));
            }
        }
        if (!structure.key().isEmpty()) {
            clauses.add("ADD PRIMARY KEY (" + join(structure.key(), ", ", dialect::quote) + ")");
        }
        return dialect.alter(table.name(), String.join(", ", clauses));
    }
}
