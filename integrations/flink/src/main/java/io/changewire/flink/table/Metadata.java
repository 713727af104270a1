package io.changewire.flink.table;

import io.changewire.BinlogPosition;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.flink.row.FlatColumns;
import io.changewire.spi.SchemaCache;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** The metadata columns. The first six have the names and types that they have in Flink's {@code canal-json}. */
enum Metadata {
    DATABASE("database", DataTypes.STRING()),
    TABLE("table", DataTypes.STRING()),
    SQL_TYPE("sql-type", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT())),
    PK_NAMES("pk-names", DataTypes.ARRAY(DataTypes.STRING())),
    INGESTION_TIMESTAMP("ingestion-timestamp", DataTypes.TIMESTAMP_LTZ(3)),
    EVENT_TIMESTAMP("event-timestamp", DataTypes.TIMESTAMP_LTZ(3)),
    SCHEMA("schema", DataTypes.STRING()),
    OPERATION("operation", DataTypes.STRING()),
    SNAPSHOT("snapshot", DataTypes.BOOLEAN()),
    POSITION("position", DataTypes.STRING()),
    POSITION_FILE("position.file", DataTypes.STRING()),
    POSITION_OFFSET("position.offset", DataTypes.BIGINT()),
    ROW_INDEX("row-index", DataTypes.INT()),
    GTID("gtid", DataTypes.STRING()),
    SERVER_ID("server-id", DataTypes.BIGINT());

    final String key;

    @SuppressWarnings("ImmutableEnumChecker") // Flink's types are immutable, but not marked so.
    final DataType type;

    Metadata(String key, DataType type) {
        this.key = key;
        this.type = type;
    }

    static Metadata withKey(String key) {
        return Stream.of(values())
                .filter(column -> column.key.equals(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No metadata column '" + key + "'"));
    }

    /** The value in Flink's internal form; null where the message does not tell it. */
    @Nullable
    Object read(RowChange change, SchemaCache<FlatColumns> tables) {
        Source source = change.source();
        return switch (this) {
            case DATABASE -> name(change.table().database());
            case TABLE -> name(change.table().name());
            case SQL_TYPE -> tables.get(change.schema()).sqlTypes(change.row());
            case PK_NAMES -> tables.get(change.schema()).keyNames();
            case INGESTION_TIMESTAMP ->
                source.captureTime().map(TimestampData::fromInstant).orElse(null);
            case EVENT_TIMESTAMP ->
                source.time().map(TimestampData::fromInstant).orElse(null);
            case SCHEMA -> name(change.table().schema());
            case OPERATION -> name(change.operation().name().toLowerCase(Locale.ROOT));
            case SNAPSHOT -> change.isSnapshot();
            case POSITION ->
                name(source.position().map(BinlogPosition::toString).orElse(""));
            case POSITION_FILE ->
                name(source.position().map(BinlogPosition::file).orElse(""));
            case POSITION_OFFSET ->
                source.position().map(BinlogPosition::offset).orElse(null);
            case ROW_INDEX -> change.rowIndex();
            case GTID -> name(source.gtid().orElse(""));
            case SERVER_ID -> source.serverId().isPresent() ? source.serverId().getAsLong() : null;
        };
    }

    private static @Nullable StringData name(String text) {
        return text.isEmpty() ? null : StringData.fromString(text);
    }
}
