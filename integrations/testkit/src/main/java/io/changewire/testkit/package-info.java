/** For tests: the {@link io.changewire.testkit.DecoderContract}, and assertions and builders for events. */
@NullMarked
package io.changewire.testkit;

import org.jspecify.annotations.NullMarked;
