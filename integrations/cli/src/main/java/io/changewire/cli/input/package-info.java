/** Where messages come from: files, pipes and Kafka. */
@NullMarked
package io.changewire.cli.input;

import org.jspecify.annotations.NullMarked;
