/** Events as a folder of columnar files: their names, their rows on the way to disk, and their appearing whole. */
@NullMarked
package io.changewire.cli.export;

import org.jspecify.annotations.NullMarked;
