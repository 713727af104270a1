/** Where schemas come from: options, a directory, a user's resolver or a registry. */
@NullMarked
package io.changewire.avro.schema;

import org.jspecify.annotations.NullMarked;
