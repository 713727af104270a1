/**
 * Finds the values in a JSON message, for every JSON format.
 *
 * <p>A format describes its members in a {@link io.changewire.json.scan.Grammar}, and gets a {@link
 * io.changewire.json.scan.Scan} for each message. {@code JacksonWalk} reads the first message of a table, and teaches a
 * {@code Shape}: the constant bytes between the values. The shape then reads later messages, and leaves to Jackson any
 * that differs. Both fill the scan alike, so a format never knows which it was.
 */
@NullMarked
package io.changewire.json.scan;

import org.jspecify.annotations.NullMarked;
