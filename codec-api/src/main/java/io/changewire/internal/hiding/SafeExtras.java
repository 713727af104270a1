package io.changewire.internal.hiding;

import io.changewire.Source;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The {@link Source#extras()} that are known to hold no row value. Any other can: Debezium's {@code query} and {@code
 * redo_sql}, a logical message's content, GoldenGate's tokens, and whatever a third party's decoder adds.
 */
final class SafeExtras {
    private static final Set<String> NAMES = Set.of(String.join(
                    " ",
                    // Debezium
                    "version connector name snapshot ts_us ts_ns thread sequence txId lsn xmin origin origin_lsn",
                    "scn commit_scn start_scn lcr_position rs_id redo_thread change_lsn commit_lsn event_serial_no",
                    "transaction.id transaction.total_order transaction.data_collection_order event_count",
                    "data_collections message.prefix rs ord commit_ts cluster_id",
                    // Canal and TiCDC
                    "threadId ddlSchemaName rowsCount XA_TYPE XA_XID curtGtid curtGtidSn curtGtidLct batchId commitTs watermarkTs",
                    // Maxwell and GoldenGate
                    "xid type database table pos op_ts current_ts",
                    // DMS and Aliyun. DMS's partition-key-value is the row's key.
                    "timestamp record-type operation partition-key-type schema-name table-name commit-timestamp stream-position",
                    "transaction-id transaction-record-id prev-transaction-id prev-transaction-record-id op sequenceId")
            .split(" ", -1));

    private SafeExtras() {}

    static Source screen(Source source) {
        return source.toBuilder()
                .lazyExtras(() -> {
                    Map<String, String> safe = new LinkedHashMap<>(source.extras());
                    safe.keySet().retainAll(NAMES);
                    return safe;
                })
                .build();
    }
}
