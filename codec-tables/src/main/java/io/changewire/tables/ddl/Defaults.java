package io.changewire.tables.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.TableId;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.Decimals;
import io.changewire.tables.TableColumn;
import io.changewire.tables.types.Retyping;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import org.jspecify.annotations.Nullable;

/** The defaults that DDL gives columns. One that is not surely a constant of its column's type is not known. */
public final class Defaults {
    private Defaults() {}

    /** The column with the default that SQL spells, or with none if that is null. */
    public static TableColumn withDefault(TableColumn column, @Nullable String sql) {
        if (sql == null) {
            return withoutDefault(column.name(), column.type());
        }
        try {
            ParsedClause clause = new ParsedClause("ALTER c SET DEFAULT " + sql, TableId.UNKNOWN);
            Expression value =
                    clause.expression.getColumnSetDefaultList().get(0).getDefaultExpression();
            return withDefault(column.name(), column.type(), value, clause);
        } catch (UnreadableException e) {
            return TableColumn.of(column.name(), column.type());
        }
    }

    static TableColumn withDefault(String name, ColumnType type, @Nullable Expression value, ParsedClause clause) {
        if (value == null || value instanceof NullValue) {
            return withoutDefault(name, type);
        }
        Object constant = constant(value, clause);
        Object converted = constant == null ? null : ofLiteral(constant, type);
        return converted == null ? TableColumn.of(name, type) : new TableColumn(name, type, true, converted);
    }

    /** What MySQL gives the old rows when a column without a DEFAULT is added. */
    public static TableColumn withoutDefault(String name, ColumnType type) {
        if (type.nullable().orElse(true)) {
            return new TableColumn(name, type, true, null);
        }
        Object implicit = switch (type.kind()) {
            case INT, LONG, BIG_INTEGER, DECIMAL, FLOAT, DOUBLE, YEAR -> ofLiteral(BigDecimal.ZERO, type);
            case TEXT -> MySqlType.parse(type.declared()).family() == MySqlType.Family.UNKNOWN ? null : "";
            case BINARY, SET -> ofLiteral("", type);
            case ENUM -> type.labels().get(0);
            case TIME -> Duration.ZERO;
            case DATE, DATETIME -> ofLiteral("0000-00-00", type);
            // That of a TIMESTAMP depends on the server's explicit_defaults_for_timestamp.
            default -> null;
        };
        return implicit == null ? TableColumn.of(name, type) : new TableColumn(name, type, true, implicit);
    }

    /** The columns under a primary key. The database makes those of the key NOT NULL, and so takes a default of NULL away. */
    public static List<TableColumn> underKey(List<TableColumn> columns, List<String> key) {
        return columns.stream()
                .map(column -> key.contains(column.name()) ? notNull(column) : column)
                .toList();
    }

    private static TableColumn notNull(TableColumn column) {
        ColumnType type = column.type().toBuilder().nullable(false).build();
        return column.defaultKnown() && column.defaultValue() == null
                ? withoutDefault(column.name(), type)
                : new TableColumn(column.name(), type, column.defaultKnown(), column.defaultValue());
    }

    /** A string, a number or bytes; null for any other expression. */
    private static @Nullable Object constant(Expression value, ParsedClause clause) {
        if (value instanceof ParenthesedExpressionList<?> list) {
            return list.size() == 1 ? constant(list.get(0), clause) : null;
        }
        if (value instanceof CollateExpression collated) {
            return constant(collated.getLeftExpression(), clause);
        }
        if (value instanceof SignedExpression signed) {
            return constant(signed.getExpression(), clause) instanceof BigDecimal number && signed.getSign() != '~'
                    ? (signed.getSign() == '-' ? number.negate() : number)
                    : null;
        }
        if (value instanceof LongValue || value instanceof DoubleValue) {
            return number(value.toString());
        }
        if (value instanceof BooleanValue truth) {
            return truth.getValue() ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (value instanceof HexValue) {
            return bytes(value.toString().substring(2).replace("'", "").strip(), 4);
        }
        if (value instanceof DateTimeLiteralExpression literal) {
            return clause.unmask(literal.getValue());
        }
        if (value instanceof StringValue string) {
            return "b".equalsIgnoreCase(string.getPrefix())
                    ? bytes(string.getValue(), 1)
                    : clause.unmask("'" + string.getValue() + "'");
        }
        return null;
    }

    private static @Nullable BigDecimal number(String digits) {
        try {
            return Decimals.parse(digits.getBytes(UTF_8), 0, digits.length());
        } catch (DecodeException e) {
            return null;
        }
    }

    private static byte[] bytes(String digits, int bitsOfDigit) {
        int length = (digits.length() * bitsOfDigit + 7) / 8;
        byte[] bytes = new byte[length];
        for (int digit = 0; digit < digits.length(); digit++) {
            int bit = (digits.length() - 1 - digit) * bitsOfDigit;
            bytes[length - 1 - bit / 8] |= (byte) (Character.digit(digits.charAt(digit), 16) << (bit % 8));
        }
        return bytes;
    }

    private static @Nullable Object ofLiteral(Object constant, ColumnType type) {
        boolean isNumeric = Number.class.isAssignableFrom(type.kind().javaClass());
        Object value =
                constant instanceof byte[] bytes && isNumeric ? new BigDecimal(new BigInteger(1, bytes)) : constant;
        return Retyping.convert(value, Retyping.UNTYPED, type);
    }
}
