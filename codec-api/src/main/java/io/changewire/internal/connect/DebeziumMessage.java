package io.changewire.internal.connect;

import static java.util.Objects.requireNonNullElse;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Heartbeat;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.internal.table.DdlExtras;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one of Debezium's messages means: a row change, a truncate, a schema change, a transaction mark or a heartbeat.
 * A decoder extends this to show the {@link Member}s of the message that it has just read.
 */
public abstract class DebeziumMessage {
    /** What {@link #number} returns for a member that is missing or null. */
    protected static final long NO_NUMBER = Long.MIN_VALUE;

    /** The topic router adds this field to a key, and to no row. */
    public static final String ROUTER_KEY_FIELD = "__dbz__physicalTableIdentifier";

    private static final String SOURCE = "source.";

    private static final String LSN = "lsn";
    private static final Pattern SCN = Pattern.compile("\\d{1,18}");

    // PostgreSQL's connector adds the mark's own position to the id, so that a begin's differs from its commit's.
    private static final Pattern XID_AND_LSN = Pattern.compile("(\\d+):(\\d{1,18})");

    protected DebeziumMessage() {}

    /** The member's text, or null if it is missing or null. */
    protected abstract @Nullable String text(Member member);

    /** The member's number, or {@link #NO_NUMBER}. */
    protected abstract long number(Member member);

    /** The member {@code tableChanges} of a schema change, as lists and maps or records; null if there is none. */
    protected @Nullable Object tableChanges() {
        return null;
    }

    /** The key's columns, given the names of the fields in a message's key. */
    public static List<String> keyColumns(List<String> keyFields) {
        return keyFields.stream().filter(name -> !name.equals(ROUTER_KEY_FIELD)).toList();
    }

    /**
     * The key's columns without the field that the topic router adds, which a user can rename. It is text, comes last,
     * and is no column.
     */
    public static List<String> withoutRouterField(List<String> keyEndingInText, Predicate<String> isColumn) {
        int last = keyEndingInText.size() - 1;
        return last > 0 && !isColumn.test(keyEndingInText.get(last))
                ? keyEndingInText.subList(0, last)
                : keyEndingInText;
    }

    /** Whether this message's old row can hold {@link Fillers}. */
    public final boolean mayHaveFillers(TableId table) {
        return !table.schema().isEmpty() && inventsFillers(textOrEmpty(Member.CONNECTOR));
    }

    /** Whether the connector of this name writes {@link Fillers}. */
    public static boolean inventsFillers(String connector) {
        return connector.startsWith("postgres");
    }

    /**
     * The name in {@link Source#extras()} of the scalar at a path, such as {@code lsn} for {@code source.lsn}; empty if
     * it has a place of its own in the event. Members of {@code source} hide the envelope's finer times.
     */
    public static Optional<String> extraName(String path) {
        if (Member.at(path)
                        .filter(member -> !Member.ALSO_EXTRAS.contains(member))
                        .isPresent()
                || path.equals("ts_us")
                || path.equals("ts_ns")) {
            return Optional.empty();
        }
        return Optional.of(path.startsWith(SOURCE) ? path.substring(SOURCE.length()) : path);
    }

    /** The table, from {@code source} alone: the names of topics and records are adjusted and can be routed. */
    public final TableId table() {
        return new TableId(textOrEmpty(Member.DATABASE), textOrEmpty(Member.SCHEMA), textOrEmpty(Member.TABLE));
    }

    /**
     * The message's event.
     *
     * @param before the image of that name, with a schema for {@link #table()}; null if there is none
     * @param extras builds the members that {@link #extraName} names, and must not depend on this object
     * @throws DecodeException if the members and the images contradict each other
     */
    public final ChangeEvent toEvent(
            @Nullable RowImage before, @Nullable RowImage after, Supplier<Map<String, String>> extras) {
        String op = text(Member.OP);
        if (op == null) {
            if (before != null || after != null) {
                throw new DecodeException("the envelope has a row and no op").in(table());
            }
            return withoutOp(extras);
        }
        Source source = source(extras);
        char letter = op.length() == 1 ? op.charAt(0) : '?';
        if (letter == 't') {
            return new Truncate(table(), source.extras().getOrDefault("query", ""), source);
        }
        if (letter == 'm') {
            // PostgreSQL's logical message changes no table. Its prefix and content are among the extras.
            return new Heartbeat(source);
        }
        Operation operation = switch (letter) {
            case 'c', 'r' -> Operation.INSERT;
            case 'u' -> Operation.UPDATE;
            case 'd' -> Operation.DELETE;
            default -> throw new DecodeException("the envelope's op is none of c, r, u, d, t and m").in(table());
        };
        checkImages(operation, before, after);
        long row = number(Member.ROW);
        return RowChange.builder(operation, before == null && after == null ? unloggedRow() : before, after)
                .source(source)
                .rowIndex(row == NO_NUMBER ? 0 : (int) row)
                .snapshot(letter == 'r')
                .build();
    }

    /** What PostgreSQL tells of a row deleted from a table without a key or a replica identity: no column at all. */
    private RowImage unloggedRow() {
        return RowImage.builder(RowSchema.builder(table()).build()).build();
    }

    private void checkImages(Operation operation, @Nullable RowImage before, @Nullable RowImage after) {
        if ((after == null) != (operation == Operation.DELETE) || (operation == Operation.INSERT && before != null)) {
            throw new DecodeException("the envelope's images do not suit its op, " + operation).in(table());
        }
    }

    private ChangeEvent withoutOp(Supplier<Map<String, String>> extras) {
        String status = text(Member.STATUS);
        if (status != null) {
            TransactionMark.Type type = switch (status) {
                case "BEGIN" -> TransactionMark.Type.BEGIN;
                case "END" -> TransactionMark.Type.COMMIT;
                default -> throw new DecodeException("a transaction's status is neither BEGIN nor END");
            };
            // Here the outer time is that of the transaction itself.
            Source.Builder source = Source.builder().lazyExtras(extras);
            if (number(Member.OUTER_TIME) != NO_NUMBER) {
                source.timeMillis(number(Member.OUTER_TIME));
            }
            String id = textOrEmpty(Member.TRANSACTION_ID);
            Matcher parts = XID_AND_LSN.matcher(id);
            if (parts.matches()) {
                id = parts.group(1);
                source.position(LSN, Long.parseLong(parts.group(2)));
            }
            return new TransactionMark(type, id, source.build());
        }
        if (text(Member.DDL) == null && text(Member.CHANGE_TYPE) == null) {
            return new Heartbeat(source(extras));
        }
        TableId table = new TableId(
                requireNonNullElse(text(Member.DDL_DATABASE), textOrEmpty(Member.DATABASE)),
                requireNonNullElse(text(Member.DDL_SCHEMA), textOrEmpty(Member.SCHEMA)),
                DebeziumDdl.tableName(text(Member.CHANGE_TABLE), textOrEmpty(Member.TABLE)));
        String definition = TableDefinition.of(tableChanges());
        Source source = source(
                definition.isEmpty()
                        ? extras
                        : () -> {
                            Map<String, String> all = new LinkedHashMap<>(extras.get());
                            all.put(DdlExtras.DEFINITION, definition);
                            return all;
                        });
        return DebeziumDdl.event(table, textOrEmpty(Member.DDL), textOrEmpty(Member.CHANGE_TYPE), source);
    }

    private Source source(Supplier<Map<String, String>> extras) {
        Source.Builder source = Source.builder().gtid(text(Member.GTID)).lazyExtras(extras);
        long time = number(Member.TIME);
        if (time != NO_NUMBER) {
            source.timeMillis(time);
        }
        long captureTime = number(Member.OUTER_TIME);
        if (captureTime != NO_NUMBER) {
            source.captureTimeMillis(captureTime);
        }
        // A snapshot has server id 0, which no server with a log can have.
        long serverId = number(Member.SERVER_ID);
        if (serverId > 0) {
            source.serverId(serverId);
        }
        String file = textOrEmpty(Member.FILE);
        long offset = number(Member.OFFSET);
        if (!file.isEmpty() && offset >= 0) {
            source.position(file, offset);
        } else {
            positionWithoutBinlog(source);
        }
        return source.build();
    }

    /** See {@link io.changewire.BinlogPosition} for what each database's parts are. */
    private void positionWithoutBinlog(Source.Builder source) {
        switch (textOrEmpty(Member.CONNECTOR)) {
            case "postgresql" -> position(source, LSN, number(Member.LSN));
            case "TiCDC" -> position(source, "tso", number(Member.TSO));
            case "oracle" -> {
                if (SCN.matcher(textOrEmpty(Member.SCN)).matches()) {
                    source.position("scn", Long.parseLong(textOrEmpty(Member.SCN)));
                }
            }
            case "sqlserver", "db2" -> {
                String commit = textOrEmpty(Member.COMMIT_LSN);
                if (!commit.isEmpty()) {
                    // A snapshot has no change, and must sort as text among the positions that do.
                    String change = textOrEmpty(Member.CHANGE_LSN);
                    source.position(
                            commit + "/"
                                    + (change.length() == commit.length() ? change : commit.replaceAll("[^:]", "0")),
                            Math.max(number(Member.SERIAL), 0));
                }
            }
            default -> {}
        }
    }

    private static void position(Source.Builder source, String unit, long number) {
        if (number >= 0) {
            source.position(unit, number);
        }
    }

    private String textOrEmpty(Member member) {
        String text = text(member);
        return text == null ? "" : text;
    }

    /** The members, besides the images, that events are made from. */
    public enum Member {
        OP("op", false),
        OUTER_TIME("ts_ms", true),
        CONNECTOR("source.connector", false),
        DATABASE("source.db", false),
        SCHEMA("source.schema", false),
        TABLE("source.table", false),
        TIME("source.ts_ms", true),
        SERVER_ID("source.server_id", true),
        GTID("source.gtid", false),
        FILE("source.file", false),
        OFFSET("source.pos", true),
        ROW("source.row", true),
        LSN("source.lsn", true),
        SCN("source.scn", false),
        COMMIT_LSN("source.commit_lsn", false),
        CHANGE_LSN("source.change_lsn", false),
        SERIAL("source.event_serial_no", true),
        TSO("source.commit_ts", true),
        STATUS("status", false),
        TRANSACTION_ID("id", false),
        DDL("ddl", false),
        DDL_DATABASE("databaseName", false),
        DDL_SCHEMA("schemaName", false),
        /** In the first element of the array. */
        CHANGE_TYPE("tableChanges.type", false),
        /** In the first element of the array. */
        CHANGE_TABLE("tableChanges.id", false);

        private static final Set<Member> ALSO_EXTRAS =
                EnumSet.of(CONNECTOR, LSN, SCN, COMMIT_LSN, CHANGE_LSN, SERIAL, TSO);

        private static final Map<String, Member> BY_PATH =
                Arrays.stream(values()).collect(Collectors.toMap(member -> member.path, member -> member));

        private final String path;
        private final boolean number;

        Member(String path, boolean number) {
            this.path = path;
            this.number = number;
        }

        /** The member at a path of field names joined by dots, such as {@code source.db}. */
        public static Optional<Member> at(String path) {
            return Optional.ofNullable(BY_PATH.get(path));
        }

        /** The names of its field and of the object that holds it, if any, joined by a dot. */
        public String path() {
            return path;
        }

        /** Whether it is an integer rather than text. */
        public boolean isNumber() {
            return number;
        }
    }
}
