/** The rules by which change events become the rows of a declared SQL table. Engine integrations build on these. */
@NullMarked
package io.changewire.sql;

import org.jspecify.annotations.NullMarked;
