/** Writes changes to MySQL, MariaDB and PostgreSQL. */
@NullMarked
package io.changewire.jdbc;

import org.jspecify.annotations.NullMarked;
