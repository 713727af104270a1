/** Format {@code canal-json}: Canal's FlatMessage, and what the products that imitate it write. */
@NullMarked
package io.changewire.json.canal;

import org.jspecify.annotations.NullMarked;
