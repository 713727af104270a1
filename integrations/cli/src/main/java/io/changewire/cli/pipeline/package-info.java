/** Decodes messages on several threads, and hands the results on in input order. */
@NullMarked
package io.changewire.cli.pipeline;

import org.jspecify.annotations.NullMarked;
