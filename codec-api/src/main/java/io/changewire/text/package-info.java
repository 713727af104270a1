/** MySQL's text for numbers and times, read from bytes and printed. Internal: the module does not export it. */
@NullMarked
package io.changewire.text;

import org.jspecify.annotations.NullMarked;
