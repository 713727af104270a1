/**
 * Reads the text of a DDL statement, with no knowledge of the tables that exist. Only this package uses JSqlParser.
 *
 * <p>{@link io.changewire.tables.ddl.DdlReader} gives the changes of tables and columns, and {@link
 * io.changewire.tables.ddl.ForeignKeyEdits} those of foreign keys.
 */
@NullMarked
package io.changewire.tables.ddl;

import org.jspecify.annotations.NullMarked;
