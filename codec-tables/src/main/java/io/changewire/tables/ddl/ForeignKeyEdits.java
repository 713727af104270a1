package io.changewire.tables.ddl;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a CREATE TABLE or an ALTER TABLE of MySQL says of foreign keys. Other databases log the rows that those change.
 *
 * @param dropped the names after DROP FOREIGN KEY, each of which was a foreign key
 * @param droppedIfAny the names after DROP CONSTRAINT or IF EXISTS, which need not have been
 * @param engineIgnoresKeys whether the statement's engine accepts foreign keys and ignores them; null if it names none
 */
public record ForeignKeyEdits(
        TableId table,
        boolean creates,
        boolean ifNotExists,
        List<DeclaredKey> added,
        List<String> dropped,
        List<String> droppedIfAny,
        @Nullable Boolean engineIgnoresKeys) {
    /** Null for any other statement, and for an ALTER TABLE that does not concern foreign keys. */
    public static @Nullable ForeignKeyEdits of(SchemaChange event) {
        try {
            return ForeignKeyReader.read(event);
        } catch (UnreadableException e) {
            return null; // It has more clauses than any server takes, and its table is Unknown.
        }
    }
}
