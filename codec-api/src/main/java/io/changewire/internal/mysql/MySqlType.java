package io.changewire.internal.mysql;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL column type, parsed from text such as {@code int(10) unsigned} or {@code ENUM('a','b')}.
 *
 * <p>The text is whatever the table's author wrote, so names match in any case and synonyms are resolved. Parsing
 * never fails: an unknown name is {@link Family#UNKNOWN}, and parameters that make no sense count as not given.
 */
public final class MySqlType {
    static final int UNSET = -1;

    private static final Pattern ESCAPE = Pattern.compile("\\\\[\\\\nr0]");

    private final String declared;
    private final Family family;
    private final boolean unsigned;
    private final int length;
    private final int scale;
    private final List<String> labels;

    MySqlType(String declared, Family family, boolean unsigned, int length, int scale, List<String> labels) {
        this.declared = declared;
        this.family = family;
        this.unsigned = unsigned;
        this.length = length;
        this.scale = scale;
        this.labels = labels;
    }

    /** The type that the text declares. Empty text gives {@link Family#UNDECLARED}. */
    public static MySqlType parse(String declared) {
        return MySqlTypeParser.parse(declared);
    }

    /**
     * As {@link #parse}, for text that may come from {@code DESCRIBE}, which escapes backslashes and line ends in labels.
     * It is taken so only if the server could have printed it: in lower case, with every backslash in an escape.
     */
    public static MySqlType parseDescribed(String declared) {
        MySqlType type = parse(declared);
        boolean fromServer = (declared.startsWith("enum(") || declared.startsWith("set("))
                && ESCAPE.matcher(declared).replaceAll("").indexOf('\\') < 0;
        if (!fromServer) {
            return type;
        }
        List<String> labels = type.labels.stream().map(MySqlType::unescape).toList();
        return new MySqlType(declared, type.family, false, UNSET, UNSET, labels);
    }

    private static String unescape(String label) {
        return ESCAPE.matcher(label)
                .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes()));
    }

    /** This type as a producer that strips parameters means it: a bare BIT can then be of any width. */
    public MySqlType withUnknownWidth() {
        return family == Family.BIT && length == UNSET ? with(Family.BIT, Long.SIZE) : this;
    }

    /** This type as a producer that leaves out UNSIGNED means it: a BIGINT can then be either. */
    public MySqlType withUnknownSign() {
        return family == Family.BIGINT && !unsigned ? with(Family.ANY_BIGINT, length) : this;
    }

    private MySqlType with(Family otherFamily, int otherLength) {
        return new MySqlType(declared, otherFamily, unsigned, otherLength, scale, labels);
    }

    public String declared() {
        return declared;
    }

    public Family family() {
        return family;
    }

    /** The type of a column whose TIMESTAMP values are in {@code zone}, or in an unknown zone if that is null. */
    public ColumnType columnType(@Nullable ZoneId zone) {
        return columnType(kind(zone != null), zone);
    }

    /** The type of a TIMESTAMP column whose values name their instants, and are shown in {@code zone} if there is one. */
    public ColumnType instantType(@Nullable ZoneId zone) {
        return columnType(Kind.TIMESTAMP, zone);
    }

    private ColumnType columnType(Kind kind, @Nullable ZoneId zone) {
        ColumnType.Builder type = ColumnType.builder(kind).declared(declared).labels(labels);
        if (family == Family.DECIMAL && length != UNSET) {
            type.precision(length).scale(Math.max(scale, 0));
        }
        if ((family == Family.DATETIME || family == Family.TIMESTAMP || family == Family.TIME) && length != UNSET) {
            type.scale(length);
        }
        if (hasLength()) {
            type.length(length);
        }
        if (family == Family.TIMESTAMP && zone != null) {
            type.zone(zone);
        }
        return type.build();
    }

    /** The number in TEXT(100) and BLOB(100) only picks one of their sizes. */
    private boolean hasLength() {
        return length != UNSET
                && switch (family) {
                    case CHAR, VARCHAR, BINARY -> true;
                    case BIT -> declared.contains("(");
                    case BLOB -> declared.regionMatches(true, 0, "varbinary", 0, 9);
                    default -> false;
                };
    }

    private Kind kind(boolean zoneKnown) {
        return switch (family) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT -> {
                int signedBits = bits() + (isUnsigned() ? 1 : 0);
                yield signedBits <= Integer.SIZE ? Kind.INT : signedBits <= Long.SIZE ? Kind.LONG : Kind.BIG_INTEGER;
            }
            case ANY_BIGINT -> Kind.BIG_INTEGER;
            case YEAR -> Kind.YEAR;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case DECIMAL -> Kind.DECIMAL;
            case DATE -> Kind.DATE;
            case DATETIME -> Kind.DATETIME;
            case TIMESTAMP -> zoneKnown ? Kind.TIMESTAMP : Kind.DATETIME;
            case TIME -> Kind.TIME;
            case BINARY, BLOB -> Kind.BINARY;
            case GEOMETRY -> Kind.GEOMETRY;
            case ENUM -> labels.isEmpty() ? Kind.INT : Kind.ENUM;
            case SET -> labels.isEmpty() ? Kind.BIG_INTEGER : Kind.SET;
            case JSON -> Kind.JSON;
            case CHAR, VARCHAR, TEXT, UNKNOWN -> Kind.TEXT;
            case UNDECLARED -> Kind.UNTYPED;
        };
    }

    /** The width of an integer, a BIT, or the number behind an ENUM or a SET. */
    public int bits() {
        return switch (family) {
            case TINYINT -> 8;
            case SMALLINT, ENUM, YEAR -> 16;
            case MEDIUMINT -> 24;
            case INT -> 32;
            case BIT -> Math.max(length, 1);
            case SET -> labels.isEmpty() ? Long.SIZE : labels.size();
            default -> Long.SIZE;
        };
    }

    public boolean isUnsigned() {
        return unsigned
                || family == Family.BIT
                || family == Family.ENUM
                || family == Family.SET
                || family == Family.YEAR;
    }

    /** The first parameter, or {@link #UNSET}. */
    int length() {
        return length;
    }

    /** The second parameter, as in {@code FLOAT(7,2)}; negative if there is none. */
    public int digitsAfterPoint() {
        return scale;
    }

    /** A BINARY(n) value at its full length: MySQL's log drops the zero bytes that pad it. */
    public byte[] pad(byte[] value) {
        return value.length < paddedLength() ? Arrays.copyOf(value, paddedLength()) : value;
    }

    /** The length of each value of a BINARY; 0 for any other type. */
    public int paddedLength() {
        return family == Family.BINARY ? (length == UNSET ? 1 : length) : 0;
    }

    /** Roughly the memory that this type and its reader take, for a cache's account. */
    public int weight() {
        return 320 + 4 * declared.length() + 96 * labels.size();
    }

    @Override
    public String toString() {
        return declared + " (" + family + ")";
    }

    /** The types whose values are spelled alike. */
    public enum Family {
        TINYINT,
        SMALLINT,
        MEDIUMINT,
        INT,
        BIGINT,
        /** A BIGINT that may or may not be unsigned. */
        ANY_BIGINT,
        BIT,
        YEAR,
        FLOAT,
        DOUBLE,
        DECIMAL,
        DATE,
        DATETIME,
        TIMESTAMP,
        TIME,
        CHAR,
        VARCHAR,
        /** TINYTEXT to LONGTEXT. */
        TEXT,
        JSON,
        /** BINARY(n), which is padded. */
        BINARY,
        /** VARBINARY, and TINYBLOB to LONGBLOB. */
        BLOB,
        GEOMETRY,
        ENUM,
        SET,
        /** A name that MySQL did not have when this was written. */
        UNKNOWN,
        /** No text at all. */
        UNDECLARED;

        /** Whether this is one of TINYINT to BIGINT. */
        public boolean isInteger() {
            return compareTo(ANY_BIGINT) <= 0;
        }

        /** Whether values are bytes. */
        public boolean isBinary() {
            return this == BINARY || this == BLOB || this == GEOMETRY;
        }
    }
}
