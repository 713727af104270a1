/** Lets Paimon's kafka_sync_database and kafka_sync_table read every format of Changewire. */
@NullMarked
package io.changewire.paimon;

import org.jspecify.annotations.NullMarked;
