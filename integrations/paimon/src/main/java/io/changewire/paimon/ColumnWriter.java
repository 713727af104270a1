package io.changewire.paimon;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import io.changewire.RowImage;
import io.changewire.flink.row.FlinkTypes;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.ValueText;
import io.changewire.sql.DeclaredType;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.paimon.types.BinaryType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * A column's Paimon type, and its values as the text that Paimon casts back to them.
 *
 * <p>Paimon's writer keeps its old schema for as long as casts succeed. A cast rounds a decimal, makes NULL of one that
 * is too large, and cuts a time's fraction. So these types are as wide as they can be from the start.
 */
final class ColumnWriter {
    private static final int MICROS = 6;
    private static final int NANOS = 9;
    private static final List<String> INTEGERS = List.of("INT", "BIGINT");

    final DataType type;

    private final DataTypeRoot root;
    private final DeclaredType declared;

    /** A decimal's scale, or the digits of a time's fraction. */
    private final int digits;

    /** The writer of an array's elements, or of a map's values. */
    private final @Nullable ColumnWriter element;

    ColumnWriter(LogicalType holding) {
        List<LogicalType> parts = holding.getChildren();
        element = parts.isEmpty() ? null : new ColumnWriter(parts.get(parts.size() - 1));
        digits = switch (holding.getTypeRoot()) {
            case DECIMAL -> getScale(holding);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                getPrecision(holding) > MICROS ? NANOS : MICROS;
            default -> 0;
        };
        type = switch (holding.getTypeRoot()) {
            case BOOLEAN -> DataTypes.BOOLEAN();
            case INTEGER -> DataTypes.INT();
            case BIGINT -> DataTypes.BIGINT();
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case DECIMAL -> DataTypes.DECIMAL(DecimalType.MAX_PRECISION, digits);
            case DATE -> DataTypes.DATE();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> DataTypes.TIMESTAMP(digits);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(digits);
            // Paimon reads a BINARY as Base64, and a VARBINARY as UTF-8, which cannot spell every byte.
            case VARBINARY -> DataTypes.BINARY(BinaryType.MAX_LENGTH);
            case ARRAY -> DataTypes.ARRAY(requireNonNull(element).type);
            case MAP -> DataTypes.MAP(DataTypes.STRING(), requireNonNull(element).type);
            default -> DataTypes.STRING();
        };
        root = type.getTypeRoot();
        declared = new DeclaredType(type.asSQLString(), FlinkTypes::fitting);
    }

    /**
     * Refuses a change of type that Paimon would not follow, or not without harm. A number too large for an INT fails its
     * cast, so the writer waits for the new schema. But a key's bucket depends on its type.
     */
    void checkFollows(String earlier, TableStructure table, String column) {
        String now = type.asSQLString();
        boolean widens = INTEGERS.contains(earlier)
                && INTEGERS.contains(now)
                && !table.key().contains(column);
        if (!now.equals(earlier) && !widens) {
            throw TargetRules.unchangeableType(table.table(), column, earlier, now);
        }
    }

    /**
     * Whether a column of this type keeps every value. Paimon's writer waits for a wider type where an integer or a text
     * does not fit, but cannot widen a key.
     */
    boolean isSafeIn(DataType stored, boolean isKey) {
        boolean isInteger = INTEGERS.contains(type.asSQLString());
        return stored.equalsIgnoreNullable(type)
                || (isInteger && stored.is(DataTypeRoot.BIGINT))
                || (!isKey && isInteger && stored.is(DataTypeFamily.INTEGER_NUMERIC))
                || (!isKey && root == DataTypeRoot.VARCHAR && stored.is(DataTypeRoot.VARCHAR));
    }

    boolean hasInstants() {
        return element == null ? root == DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE : element.hasInstants();
    }

    /** The text of a column that is present; null for NULL. */
    @Nullable
    String text(RowImage row, int column) {
        if (row.isNull(column)) {
            return null;
        }
        return switch (root) {
            case BOOLEAN -> Boolean.toString(declared.toBoolean(row, column));
            case INTEGER -> Integer.toString(declared.toInt(row, column));
            case BIGINT -> Long.toString(declared.toLong(row, column));
            // Paimon parses a double, and refuses some of those that a float's shortest digits give.
            case FLOAT -> Double.toString(declared.toFloat(row, column));
            case DOUBLE -> Double.toString(declared.toDouble(row, column));
            case DECIMAL ->
                declared.toDecimal(row, column, DecimalType.MAX_PRECISION, digits)
                        .toPlainString();
            case DATE -> inYears(declared.toDate(row, column).toString(), row, column);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> dateTime(row, column);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> instant(row, column);
            case BINARY -> Base64.getEncoder().encodeToString(declared.toBytes(row, column));
            case ARRAY -> array(row, column);
            case MAP -> map(row, column);
            default -> row.getString(column);
        };
    }

    private String dateTime(RowImage row, int column) {
        // A cell that has microseconds is a real time, and its own text is the quickest to make.
        return CellRow.of(row).tryLocalMicros(column) != CellReader.NO_LONG
                ? inYears(requireNonNull(row.getString(column)), row, column)
                : print(declared.toDateTime(row, column, NANOS), row, column);
    }

    /** Paimon reads an instant only as a time on the clocks of its JVM. */
    private String instant(RowImage row, int column) {
        Instant instant = declared.toInstant(row, column, NANOS);
        ZoneId zone = ZoneId.systemDefault();
        LocalDateTime clock = LocalDateTime.ofInstant(instant, zone);
        if (!clock.atZone(zone).toInstant().equals(instant)) {
            throw declared.unfit(
                            row,
                            column,
                            "Paimon reads times in the JVM's zone " + zone + ", whose clocks repeat this one")
                    .advise("or run Flink with -Duser.timezone=UTC in env.java.opts.all, and restore the job");
        }
        return print(clock, row, column);
    }

    private String print(LocalDateTime time, RowImage row, int column) {
        if (digits == MICROS && time.get(NANO_OF_SECOND) % 1000 != 0) {
            throw declared.unfit(row, column, "the time has nanoseconds");
        }
        return inYears(ValueText.of(time), row, column);
    }

    private String inYears(String time, RowImage row, int column) {
        if (time.charAt(0) == '-' || time.charAt(4) != '-' || time.startsWith("0000")) {
            throw declared.unfit(row, column, "Paimon reads only the years 1 to 9999");
        }
        return time;
    }

    /** Every element is quoted, since Paimon would read a bare decimal as a double. */
    private String array(RowImage row, int column) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        declared.toElements(row, column)
                .forEach(value -> json.add(requireNonNull(element).text(value, 0)));
        return json.toString();
    }

    private String map(RowImage row, int column) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        DeclaredType.Entries entries = declared.toEntries(row, column);
        for (int i = 0; i < entries.keys().size(); i++) {
            json.put(
                    entries.keys().get(i).getString(0),
                    requireNonNull(element).text(entries.values().get(i), 0));
        }
        return json.toString();
    }
}
