/** Format {@code maxwell-json}. */
@NullMarked
package io.changewire.json.maxwell;

import org.jspecify.annotations.NullMarked;
