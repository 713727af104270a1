/** Real database servers for tests. */
@NullMarked
package io.changewire.testing.database;

import org.jspecify.annotations.NullMarked;
