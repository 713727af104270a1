/** What the formats share whose messages can come without types: Debezium's, Maxwell's and GoldenGate's. */
@NullMarked
package io.changewire.json.table;

import org.jspecify.annotations.NullMarked;
