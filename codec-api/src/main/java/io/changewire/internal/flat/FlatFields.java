package io.changewire.internal.flat;

import io.changewire.Options;
import io.changewire.internal.connect.DebeziumMessage.Member;
import io.changewire.internal.flat.Producer.Naming;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a flattened record: which are the table's columns, and what each of the others tells. Immutable. */
public final class FlatFields {
    static final int NONE = -1;

    /** The fields that show a row to be Debezium's. An application's own record can have one such as __pos or __schema. */
    public static final List<String> DEBEZIUMS_SIGNS =
            List.of("__op", "__deleted", "__table", "__db", "__lsn", "__ts_ms", "__source_ts_ms", "__source_table");

    private static final Set<String> ROLES_OF_SIGNS =
            Producer.DEBEZIUM.rolesIn(DEBEZIUMS_SIGNS, Naming.USUAL).keySet();

    final Producer producer;
    final List<String> names;
    final Map<String, Integer> roles;

    /** The fields that are columns. */
    final int[] columns;

    /** For each column, the field that tells whether it is missing, or {@link #NONE}. */
    final int[] missingFlags;

    private final int[] members = new int[Member.values().length];

    public FlatFields(Producer producer, List<String> names, Options options) {
        this(producer, names, producer.rolesIn(names, new Naming(options)));
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes an array.
    FlatFields(Producer producer, List<String> names, Map<String, Integer> roles) {
        this.producer = producer;
        this.names = names;
        this.roles = roles;
        Map<String, Integer> indexes = new HashMap<>();
        if (producer == Producer.GOLDENGATE) {
            names.forEach(name -> indexes.put(name, indexes.size()));
        }
        int[] flags = names.stream()
                .mapToInt(name -> indexes.getOrDefault(name + GoldenGate.IS_MISSING, NONE))
                .toArray();
        Set<Integer> added = new HashSet<>(roles.values());
        // A reader's schema can drop a column and keep its flag.
        indexes.forEach((name, index) -> {
            if (name.endsWith(GoldenGate.IS_MISSING)) {
                added.add(index);
            }
        });
        columns = IntStream.range(0, names.size())
                .filter(index -> !added.contains(index))
                .toArray();
        missingFlags = IntStream.of(columns).map(column -> flags[column]).toArray();
        for (Member member : Member.values()) {
            members[member.ordinal()] = indexOf(member.path());
        }
    }

    /**
     * The fields of a record that the options, its schema or its fields show to be flattened; null for any other.
     *
     * @param shown the producer that the record's schema shows, if it does
     */
    public static @Nullable FlatFields find(List<String> names, @Nullable Producer shown, Options options) {
        Producer told = options.find(FlatOptions.PRODUCER).orElse(shown);
        Producer producer = told != null ? told : bySigns(names, new Naming(options));
        return producer == Producer.NONE ? null : new FlatFields(producer, names, options);
    }

    /** Whether a record with these fields is taken for a flattened row under the default options. */
    public static boolean looksFlattened(List<String> names) {
        return bySigns(names, Naming.USUAL) != Producer.NONE;
    }

    private static Producer bySigns(List<String> names, Naming naming) {
        Set<String> debezium = Producer.DEBEZIUM.rolesIn(names, naming).keySet();
        if (debezium.contains(Producer.OP) || debezium.contains(Producer.DELETED)) {
            return Producer.DEBEZIUM;
        }
        Set<String> goldenGate = Producer.GOLDENGATE.rolesIn(names, naming).keySet();
        long signs = Stream.of(Producer.OP, Producer.TABLE, GoldenGate.OP_TS, GoldenGate.CURRENT_TS, GoldenGate.POS)
                .filter(goldenGate::contains)
                .count();
        if (signs >= (goldenGate.contains(Producer.OP) ? 2 : 3)) {
            return Producer.GOLDENGATE;
        }
        return ROLES_OF_SIGNS.stream().anyMatch(debezium::contains) ? Producer.DEBEZIUM : Producer.NONE;
    }

    /** The producer that a name of Kafka Connect's shows: Debezium's rows and keys are named Value and Key. */
    public static @Nullable Producer shownBy(String connectName) {
        return connectName.endsWith(".Value") || connectName.endsWith(".Key") ? Producer.DEBEZIUM : null;
    }

    public Producer producer() {
        return producer;
    }

    /** The names of the fields that are columns. */
    public List<String> columnFields() {
        return IntStream.of(columns).mapToObj(names::get).toList();
    }

    /** Whether the field is a whole row, from before or after the change. */
    public boolean isImage(int field) {
        return field == indexOf(Producer.BEFORE) || field == indexOf(Producer.AFTER);
    }

    /** The fields of a row that is nested in this record. */
    public FlatFields ofImage(List<String> fields) {
        return new FlatFields(producer, fields, Map.of());
    }

    boolean has(String role) {
        return roles.containsKey(role);
    }

    int indexOf(String role) {
        return roles.getOrDefault(role, NONE);
    }

    @SuppressWarnings("EnumOrdinal")
    int indexOf(Member member) {
        return members[member.ordinal()];
    }
}
