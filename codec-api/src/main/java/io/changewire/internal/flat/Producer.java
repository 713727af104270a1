package io.changewire.internal.flat;

import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.internal.connect.DebeziumMessage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The producers of flattened rows: the fields that each adds, and how it names tables. A field's <em>role</em> is its
 * path in Debezium's envelope, such as {@code source.db}, or else a name of its own.
 */
public enum Producer {
    DEBEZIUM(
            "Debezium's ExtractNewRecordState",
            "set the transformation's delete.tombstone.handling.mode to rewrite",
            Map.of("__deleted", Producer.DELETED, DebeziumMessage.ROUTER_KEY_FIELD, DebeziumMessage.ROUTER_KEY_FIELD)),
    TICDC(
            "TiCDC",
            "set the changefeed's avro-include-before-value",
            Map.of(
                    "_tidb_op", Producer.OP,
                    "_ticdc_before", Producer.BEFORE,
                    "_tidb_commit_physical_time", "source.ts_ms",
                    "_tidb_commit_ts", "source.commit_ts",
                    "_tidb_row_level_checksum", "_tidb_row_level_checksum",
                    "_tidb_checksum_version", "_tidb_checksum_version",
                    "_tidb_corrupted", "_tidb_corrupted")),
    GOLDENGATE(
            "GoldenGate",
            "add the operation to its metaColumnsTemplate, and name that field in flattened-fields if it is not op_type",
            Map.of(
                    "op_type", Producer.OP,
                    "before", Producer.BEFORE,
                    "after", Producer.AFTER,
                    "table", Producer.TABLE,
                    "op_ts", GoldenGate.OP_TS,
                    "current_ts", GoldenGate.CURRENT_TS,
                    "pos", GoldenGate.POS,
                    "primary_keys", GoldenGate.KEY,
                    "tokens", "tokens")),
    /** No message is a flattened row. */
    NONE("", "", Map.of());

    static final String OP = "op";
    static final String DELETED = "deleted";
    static final String BEFORE = "before";
    static final String AFTER = "after";
    static final String TABLE = "source.table";

    private static final String SOURCE = "source.";
    private static final String TRANSACTION = "transaction.";

    // What add.fields can name without its struct. A row's own __id, __name or __version is left alone.
    private static final Set<String> UNQUALIFIED = Set.of(String.join(
                    " ",
                    "op ts_ms ts_us ts_ns connector snapshot db schema table collection sequence txId lsn xmin",
                    "server_id gtid file pos row thread query scn commit_scn change_lsn commit_lsn event_serial_no",
                    "total_order data_collection_order")
            .split(" ", -1));

    final String title;
    final String howToMarkDeletes;

    @SuppressWarnings("ImmutableEnumChecker") // It is from Map.of.
    private final Map<String, String> roles;

    Producer(String title, String howToMarkDeletes, Map<String, String> roles) {
        this.title = title;
        this.howToMarkDeletes = howToMarkDeletes;
        this.roles = roles;
    }

    /** What the options {@code flattened-prefix} and {@code flattened-fields} tell of the added fields. */
    record Naming(String prefix, Map<String, String> listed) {
        static final Naming USUAL = new Naming("__", Map.of());

        Naming(Options options) {
            this(
                    options.find(FlatOptions.PREFIX).orElse(USUAL.prefix),
                    options.find(FlatOptions.FIELDS).orElse(USUAL.listed));
        }
    }

    /** The role of each of a record's fields that this producer added, with the field's index. */
    Map<String, Integer> rolesIn(List<String> fields, Naming naming) {
        String prefix = this == DEBEZIUM ? naming.prefix : "";
        Map<String, Integer> found = new LinkedHashMap<>();
        naming.listed.forEach((field, renamed) -> {
            int index = fields.indexOf(prefix + (renamed.isEmpty() ? field.replace('.', '_') : renamed));
            index = index < 0 && !renamed.isEmpty() ? fields.indexOf(renamed) : index;
            if (index >= 0) {
                found.put(this == DEBEZIUM ? debeziumsRole(field) : roles.getOrDefault(field, field), index);
            }
        });
        Set<Integer> listed = new HashSet<>(found.values());
        for (int index = 0; index < fields.size(); index++) {
            String field = fields.get(index);
            String role = roles.get(field);
            // Without a prefix, only the list tells an added field from a column of the same name.
            if (role == null && !prefix.isEmpty() && field.startsWith(prefix)) {
                String added = field.substring(prefix.length()).replaceFirst("^(source|transaction)_", "$1.");
                role = added.contains(".") || UNQUALIFIED.contains(added) ? debeziumsRole(added) : null;
            }
            if (role != null && !listed.contains(index)) {
                found.putIfAbsent(role, index);
            }
        }
        return found;
    }

    private static String debeziumsRole(String field) {
        return switch (field) {
            case OP, DELETED, "ts_ms", "ts_us", "ts_ns" -> field;
            case "__deleted" -> DELETED;
            case "collection", SOURCE + "collection" -> TABLE;
            case "id", "total_order", "data_collection_order" -> TRANSACTION + field;
            default -> field.contains(".") ? field : SOURCE + field;
        };
    }

    /** The role of the field without which a delete is no row. */
    String deleteMarker() {
        return this == DEBEZIUM ? DELETED : this == TICDC ? BEFORE : OP;
    }

    /** The table that the full name of a record, or a topic, stands for. */
    public TableId table(String name) {
        if (this == GOLDENGATE) {
            return dotted(name);
        }
        // The first part is Debezium's topic prefix, or TiCDC's keyspace.
        String path = this == DEBEZIUM ? name.replaceFirst("\\.(Value|Key)$", "") : name;
        List<String> parts = List.of(path.split("\\.", -1));
        int skipped = this == DEBEZIUM ? 1 : 0;
        int kept = Math.max(1, Math.min(parts.size() - skipped, this == DEBEZIUM ? 3 : 2));
        return dotted(String.join(".", parts.subList(parts.size() - kept, parts.size())));
    }

    /** The table of the name {@code table}, {@code database.table} or {@code database.schema.table}. */
    public static TableId dotted(String name) {
        String[] parts = name.split("\\.", 3);
        return switch (parts.length) {
            case 1 -> TableId.of("", parts[0]);
            case 2 -> TableId.of(parts[0], parts[1]);
            default -> new TableId(parts[0], parts[1], parts[2]);
        };
    }
}
