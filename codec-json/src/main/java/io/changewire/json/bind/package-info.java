/**
 * Binds rows to users' own records and beans: see {@link io.changewire.json.bind.RowBinder}.
 *
 * <p>Jackson finds a class's properties and builds the object. This package decides which column feeds which property,
 * and converts the values itself wherever Jackson would round, guess or substitute.
 */
@NullMarked
package io.changewire.json.bind;

import org.jspecify.annotations.NullMarked;
