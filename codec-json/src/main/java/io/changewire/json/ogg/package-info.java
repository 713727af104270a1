/** Format {@code ogg-json}: the JSON formatter of Oracle GoldenGate, in its operation model. */
@NullMarked
package io.changewire.json.ogg;

import org.jspecify.annotations.NullMarked;
