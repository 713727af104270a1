package io.changewire.internal.hiding;

import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import java.util.StringJoiner;

/**
 * Cuts MySQL's CREATE TABLE or ALTER TABLE down to what decides its cascades: its foreign keys, and an engine that may
 * ignore them. Either becomes the clauses of an ALTER TABLE.
 */
final class ForeignKeyOutline {
    private final SqlWords words;
    private final StringJoiner clauses = new StringJoiner(", ");
    private boolean hasKeys;

    private ForeignKeyOutline(SqlWords words) {
        this.words = words;
    }

    /** The text of {@link DdlExtras#FOREIGN_KEYS}; empty if the statement adds and drops no foreign key. */
    static String of(SqlWords words) {
        ForeignKeyOutline outline = new ForeignKeyOutline(words);
        if (words.isAt("create")) {
            while (words.hasMore() && !words.isAt("(")) {
                words.skip();
            }
            outline.readElements();
        }
        while (words.hasMore() && !words.isAt("select", "values", "partition")) {
            outline.readClause();
        }
        return outline.hasKeys ? outline.clauses.toString() : "";
    }

    private void readClause() {
        if (words.take("drop")) {
            if (words.isAt("foreign", "constraint")) {
                copyKey("DROP");
            }
        } else if (words.take("engine")) {
            words.take("=");
            if (words.token().matches("['`\"]?[A-Za-z_]++['`\"]?")) {
                clauses.add("ENGINE " + words.token());
            }
        } else if (words.isAt("add", "modify", "change")) {
            boolean renames = words.isAt("change");
            words.skip();
            words.take("column");
            words.take("if", "exists");
            words.take("if", "not", "exists");
            if (renames) {
                words.skip();
            }
            readElements();
        } else {
            words.skip();
        }
    }

    private void readElements() {
        boolean isList = words.take("(");
        do {
            readElement();
        } while (isList && words.take(","));
    }

    /** Reads a column or a constraint to its end. */
    private void readElement() {
        String start = words.isAt("constraint", "foreign") ? "ADD" : "ADD " + SqlWords.quote(words.name());
        for (int depth = 0; words.hasMore() && (depth > 0 || !words.isAt(",", ")")); ) {
            boolean isNamed = words.take("constraint") && !words.isAt("foreign", "references");
            String name = isNamed ? " CONSTRAINT " + SqlWords.quote(words.name()) : "";
            if (words.isAt("foreign", "references")) {
                copyKey(start + name);
            } else {
                depth += nesting();
                words.skip();
            }
        }
    }

    /** Copies up to the clause's end, to a CHECK, or to anything that is neither a name nor a keyword. */
    private void copyKey(String start) {
        StringJoiner clause = new StringJoiner(" ").add(start);
        int depth = 0;
        do {
            depth += nesting();
            clause.add(words.token());
            words.skip();
        } while ((depth > 0 || !words.isAt(",", ")", "check", "constraint", "partition"))
                && (words.isAt("(", ")", ",", ".") || DdlScreen.isName(words.token())));
        clauses.add(clause.toString());
        hasKeys = true;
    }

    private int nesting() {
        return words.isAt("(") ? 1 : words.isAt(")") ? -1 : 0;
    }
}
