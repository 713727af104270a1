/** The JDBC sink beside a loop of prepared statements. */
@NullMarked
package io.changewire.benchmarks.jdbc;

import org.jspecify.annotations.NullMarked;
