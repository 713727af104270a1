/** Flink's type information and serializers for events and keys. Not for use outside Changewire. */
@NullMarked
package io.changewire.flink.state;

import org.jspecify.annotations.NullMarked;
