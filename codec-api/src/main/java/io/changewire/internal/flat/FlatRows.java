package io.changewire.internal.flat;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.UnavailableException;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.RepeatedText;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.connect.DebeziumMessage;
import io.changewire.internal.connect.DebeziumMessage.Member;
import io.changewire.internal.connect.Fillers;
import io.changewire.internal.table.TableFacts;
import io.changewire.internal.table.TableFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the flattened records of one layout mean. A decoder reads a whole record as a row, and hands it here. */
public final class FlatRows {
    private static final String[] LETTERS = {"c", "u", "d", "t", "r", "m"};

    private static final ByteRun TRUE = ByteRun.of("true");
    private static final ByteRun FALSE = ByteRun.of("false");

    private final FlatFields fields;
    private final Types types;
    private final TableFacts facts;
    private final TableFilter filter;
    private final CacheBudget budget;
    private final FlatTables tables;
    private final FlatImage row;
    private final @Nullable GoldenGate times;
    private final boolean couldLoseDeletes;
    private final String usualConnector;
    private final RepeatedText connectors = new RepeatedText();
    private final int connectorField;
    private final int[] laterFields;
    private final int opField;
    private final int deletedField;
    private final int keyField;
    private final int beforeField;
    private final int afterField;
    private final Map<Integer, FlatImage> nested = new HashMap<>(2);
    private @Nullable Fillers fillers;

    /** What a decoder knows of a record's types. */
    public interface Types {
        /** The schema of the whole record, if it is of this table. */
        RowSchema ofRecord(TableId table);

        /** The fillers of the fields that are columns. */
        Fillers fillers();

        /** Whether the producer wrote under a schema, and so could leave no field out. */
        boolean hasSchema();
    }

    /** {@code named} is the table that the name of the record's schema stands for, or {@link TableId#UNKNOWN}. */
    public FlatRows(FlatFields fields, TableId named, Types types, Options options, CacheBudget budget) {
        this.fields = fields;
        this.types = types;
        this.budget = budget;
        facts = new TableFacts(options);
        filter = TableFilter.of(options);
        tables = new FlatTables(fields, named, options);
        row = new FlatImage(fields, types::ofRecord, types.hasSchema(), facts, budget);
        times = fields.producer == Producer.GOLDENGATE ? new GoldenGate(options) : null;
        // GoldenGate's delete is a row even without an operation, so no tombstone can stand in for it.
        couldLoseDeletes = !fields.has(fields.producer.deleteMarker())
                && (times != null || options.find(FlatOptions.TOMBSTONES).isEmpty());
        usualConnector = connectorOf(fields);
        connectorField = fields.indexOf(Member.CONNECTOR);
        opField = fields.indexOf(Producer.OP);
        deletedField = fields.indexOf(Producer.DELETED);
        keyField = fields.indexOf(GoldenGate.KEY);
        beforeField = fields.indexOf(Producer.BEFORE);
        afterField = fields.indexOf(Producer.AFTER);
        List<Integer> readAtOnce = List.of(connectorField, opField, deletedField, fields.indexOf(Producer.TABLE));
        laterFields = fields.roles.values().stream()
                .filter(field -> !readAtOnce.contains(field) && !fields.isImage(field))
                .mapToInt(field -> field)
                .toArray();
    }

    /** The connector whose position the fields hold; empty if they hold none. */
    private static String connectorOf(FlatFields fields) {
        if (fields.has(Member.TSO.path())) {
            return "TiCDC";
        }
        if (Stream.of(Member.FILE, Member.GTID, Member.SERVER_ID).anyMatch(it -> fields.has(it.path()))) {
            return "mysql";
        }
        if (fields.has(Member.SCN.path())) {
            return "oracle";
        }
        if (fields.has(Member.COMMIT_LSN.path())) {
            return "sqlserver";
        }
        return fields.has(Member.LSN.path()) ? "postgresql" : "";
    }

    /**
     * The event of a record.
     *
     * @param key the names of the fields in the message's key
     * @param topic empty if unknown
     */
    public ChangeEvent toEvent(RowImage record, List<String> key, String topic) {
        TableId table = tables.of(CellRow.of(record), topic);
        if (couldLoseDeletes && filter.keeps(table)) {
            throw refusal(table);
        }
        try {
            return toEvent(record, table, FlatMessage.hasValue(record, keyField) ? keyIn(record) : key);
        } catch (DecodeException e) {
            throw e.in(table);
        }
    }

    /** The delete that a tombstone stands for, where the records are the keys of messages. */
    public ChangeEvent toDelete(RowImage key, String topic) {
        TableId table = tables.of(CellRow.of(key), topic);
        return RowChange.delete(row.of(key, table, fields.columnFields(), false))
                .build();
    }

    /** The error for a tombstone that is to be a delete, but does not tell of which row. */
    public static DecodeException unusableKey(String fault) {
        return new DecodeException("a tombstone is a delete under tombstones-as-deletes, but " + fault)
                .advise("give the decoder each message's key, and have the producer write keys as records of columns");
    }

    private ChangeEvent toEvent(RowImage record, TableId table, List<String> key) {
        String op = operation(CellRow.of(record));
        String connector = FlatMessage.hasValue(record, connectorField)
                ? requireNonNull(CellRow.of(record).getString(connectorField, connectors))
                : usualConnector;
        RowImage before = null;
        RowImage after = null;
        switch (op) {
            case "c", "r" -> after = main(record, afterField, table, key, true);
            case "u" -> {
                after = main(record, afterField, table, key, false);
                before = nested(record, beforeField, table, key, false);
            }
            case "d" -> {
                before = main(record, afterField == FlatFields.NONE ? afterField : beforeField, table, key, false);
                before = mayHaveFillers(connector) ? fillers().removeFrom(before, null) : before;
            }
            default -> {}
        }
        checkLaterFields(CellRow.of(record));
        FlatMessage message = new FlatMessage(fields, record, table, op, connector, times);
        return message.toEvent(before, after, message);
    }

    /** The extras are built when they are asked for, which is too late to refuse the message. */
    private void checkLaterFields(CellRow record) {
        for (int field : laterFields) {
            if (record.isPresent(field)
                    && record.tryLong(field) == CellReader.NO_LONG
                    && record.tryVerbatim(field) == CellReader.NO_LONG) {
                record.held(field);
            }
        }
    }

    /** The operation, as Debezium's letter. A row that may be new or changed is an update, which sinks apply to either. */
    private String operation(CellRow record) {
        if (FlatMessage.hasValue(record, deletedField) && !spells(record, deletedField, FALSE)) {
            if (spells(record, deletedField, TRUE)) {
                return "d";
            }
            throw new DecodeException("'" + fields.names.get(deletedField) + "' is neither true nor false");
        }
        if (opField == FlatFields.NONE) {
            return "u";
        }
        String letters = times != null ? "IUDT" : "cudtrm";
        int index = FlatMessage.hasValue(record, opField) ? letters.indexOf(letter(record, opField)) : -1;
        if (index < 0) {
            throw new DecodeException("'" + fields.names.get(opField) + "' is none of the operations of "
                            + fields.producer.title + ": " + String.join(", ", letters.split("")))
                    .advise("if these are not its rows, set the option flattened-by");
        }
        return LETTERS[index];
    }

    private static boolean spells(CellRow record, int field, ByteRun text) {
        long span = record.tryVerbatim(field);
        return span == CellReader.NO_LONG
                ? text.toString().equals(record.getString(field))
                : text.fills(record.bytes(), Cells.offset(span), Cells.end(span));
    }

    /** A field's text if that is one character, and otherwise 0. */
    private static int letter(CellRow record, int field) {
        long span = record.tryVerbatim(field);
        if (span != CellReader.NO_LONG) {
            return Cells.length(span) == 1 ? record.bytes()[Cells.offset(span)] : 0;
        }
        String text = requireNonNull(record.getString(field));
        return text.length() == 1 ? text.charAt(0) : 0;
    }

    /** The record's own columns, or the row in the field if there is one. */
    private RowImage main(RowImage record, int field, TableId table, List<String> key, boolean isInsert) {
        if (field == FlatFields.NONE) {
            return row.of(record, table, key, isInsert);
        }
        RowImage image = nested(record, field, table, key, isInsert);
        if (image == null) {
            throw new DecodeException("the change has no row in '" + fields.names.get(field) + "'");
        }
        return image;
    }

    private @Nullable RowImage nested(RowImage record, int field, TableId table, List<String> key, boolean isInsert) {
        if (!FlatMessage.hasValue(record, field)) {
            return null;
        }
        if (record.schema().column(field).type().kind() != ColumnType.Kind.ROW) {
            throw new DecodeException("'" + fields.names.get(field) + "' must be a row");
        }
        RowImage image = requireNonNull(record.getRow(field));
        RowSchema schema = image.schema();
        return nested.computeIfAbsent(field, unused -> {
                    List<String> names =
                            schema.columns().stream().map(Column::name).toList();
                    return new FlatImage(fields.ofImage(names), any -> schema, true, facts, budget);
                })
                .of(image, table, key, isInsert);
    }

    private List<String> keyIn(RowImage record) {
        if (record.get(keyField) instanceof List<?> names && names.stream().allMatch(String.class::isInstance)) {
            return names.stream().map(String.class::cast).toList();
        }
        throw new DecodeException("'" + fields.names.get(keyField) + "' must be an array of strings");
    }

    /** A row that does not name its connector can be PostgreSQL's. */
    private boolean mayHaveFillers(String connector) {
        return fields.producer == Producer.DEBEZIUM
                && (connector.isEmpty() || DebeziumMessage.inventsFillers(connector));
    }

    private Fillers fillers() {
        if (fillers == null) {
            fillers = types.fillers();
        }
        return fillers;
    }

    /** No {@link DecodeException}: the messages are good, and a reader that skips bad ones would skip them all. */
    private UnavailableException refusal(TableId table) {
        String rows = (table.equals(TableId.UNKNOWN) ? "These rows" : "The rows of " + table) + " are flattened by "
                + fields.producer.title + ", and cannot mark a delete. ";
        String choice = times != null
                ? "In GoldenGate, "
                : "Set the option tombstones-as-deletes to true if a key with no value is a delete, or to false to do"
                        + " without deletes; or ";
        return new UnavailableException(rows + choice + fields.producer.howToMarkDeletes, null);
    }
}
