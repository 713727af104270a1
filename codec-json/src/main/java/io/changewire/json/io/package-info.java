/** JSON as bytes, with no meaning attached: Jackson's settings, the framing of files, and an output buffer. */
@NullMarked
package io.changewire.json.io;

import org.jspecify.annotations.NullMarked;
