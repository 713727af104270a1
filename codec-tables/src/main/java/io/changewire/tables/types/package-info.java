/** Which type holds the values of which, and what a value is under another type. It knows nothing of tables. */
@NullMarked
package io.changewire.tables.types;

import org.jspecify.annotations.NullMarked;
