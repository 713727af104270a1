package io.changewire.tables.ddl;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNullElse;

import io.changewire.ColumnType;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;
import net.sf.jsqlparser.statement.create.table.ColumnOption;
import net.sf.jsqlparser.statement.create.table.Index;
import org.jspecify.annotations.Nullable;

/** Gives a parsed column definition its meaning. The parser leaves most attributes as plain words. */
final class ColumnReader {
    private final ColumnDefinition definition;
    private final ParsedClause clause;
    private final List<String> attributes = new ArrayList<>();
    private @Nullable Expression defaultValue;

    ColumnReader(ColumnDefinition definition, ParsedClause clause) {
        this.definition = definition;
        this.clause = clause;
        if (definition.getColDataType() == null) {
            throw new UnreadableException("it gives a column no type");
        }
        List<String> words = new ArrayList<>();
        if (definition.getColumnOptions() == null) {
            words.addAll(requireNonNullElse(definition.getColumnSpecs(), List.of()));
        } else {
            for (ColumnOption option : definition.getColumnOptions()) {
                switch (option.getKind()) {
                    case DEFAULT -> defaultValue = option.getDefaultExpression();
                    case IDENTITY -> words.add("auto_increment");
                    case CONSTRAINT ->
                        words.addAll(
                                option.getConstraint().getKind() == Index.Kind.PRIMARY_KEY
                                        ? List.of("primary", "key")
                                        : List.of("unique"));
                    default -> words.addAll(requireNonNullElse(option.getTokens(), List.of()));
                }
            }
        }
        words.forEach(word -> attributes.add(word.toLowerCase(ROOT)));
    }

    TableColumn column() {
        String name = clause.unmask(definition.getColumnName());
        String declared = declared();
        boolean counts = has("auto_increment") || has("serial") || has("identity") || declared.equals("serial");
        ColumnType type = (clause.isMySql ? mySqlType(declared) : StandardSql.type(declared))
                .toBuilder()
                        .nullable(!(has("not", "null") || isKey() || counts))
                        .build();
        // Before MySQL 8, the first such TIMESTAMP of a table is NOT NULL DEFAULT NOW().
        boolean dependsOnServer = type.kind() == ColumnType.Kind.TIMESTAMP && defaultValue == null && !has("null");
        if (counts || isGenerated() || dependsOnServer) {
            return TableColumn.of(name, type);
        }
        return Defaults.withDefault(name, type, defaultValue, clause);
    }

    /** A TIMESTAMP is an instant, whatever zone the producer prints it in. */
    private static ColumnType mySqlType(String declared) {
        MySqlType type = MySqlType.parse(declared);
        return type.family() == MySqlType.Family.TIMESTAMP ? type.instantType(null) : type.columnType(null);
    }

    /** The type as MySQL would show it, without its character set. */
    private String declared() {
        ColDataType type = definition.getColDataType();
        String text = type.toString()
                .toLowerCase(ROOT)
                .replaceFirst(" character set .*", "")
                .replace(" (", "(")
                .replace(", ", ",");
        if (clause.isMySql) {
            text = text.replaceFirst(
                            "^(national |n)?(char(acter)? varying|varchar(acter)?)|^nchar var(ying|char)", "varchar")
                    .replaceFirst("^(dec|decimal|numeric|fixed)(?= |$)", "decimal(10,0)");
            if ("binary".equalsIgnoreCase(type.getCharacterSet())
                    || has("charset", "binary")
                    || has("set", "binary")
                    || has("collate", "binary")) {
                text = text.replaceFirst("^(var)?char(acter)?", "$1binary").replaceFirst("^(\\w*)text", "$1blob");
            }
        }
        return clause.restore(text, "\\");
    }

    boolean isGenerated() {
        return has("as");
    }

    /** KEY alone means PRIMARY KEY. */
    boolean isKey() {
        return has("primary", "key") || (has("key") && !has("unique", "key"));
    }

    Place place() {
        int after = attributes.lastIndexOf("after");
        if (after >= 0 && after + 1 < attributes.size()) {
            return new Place(false, clause.unmask(attributes.get(after + 1)));
        }
        return has("first") ? Place.FIRST : Place.UNSTATED;
    }

    private boolean has(String... words) {
        return Collections.indexOfSubList(attributes, List.of(words)) >= 0;
    }
}
