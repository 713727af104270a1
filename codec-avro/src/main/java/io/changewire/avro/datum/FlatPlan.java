package io.changewire.avro.datum;

import static java.util.Objects.requireNonNullElse;

import io.changewire.ChangeEvent;
import io.changewire.Options;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.connect.ConnectType;
import io.changewire.internal.connect.Fillers;
import io.changewire.internal.flat.FlatFields;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.flat.FlatRows;
import io.changewire.internal.flat.Producer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A flattened row, or the key of a tombstone that stands for its delete. {@link FlatRows} gives either its meaning. */
final class FlatPlan implements Plan, FlatRows.Types {
    private final Schema writer;
    private final Schema wanted;
    private final Compiler compiler;
    private final FlatFields fields;
    private final RecordNode record;
    private final EnvelopeImage whole;
    private final FlatRows rows;
    private final boolean isKey;

    private FlatPlan(
            Schema writer,
            Schema wanted,
            FlatFields fields,
            TableId table,
            boolean isKey,
            Compiler compiler,
            Options options,
            CacheBudget budget) {
        this.writer = writer;
        this.wanted = wanted;
        this.fields = fields;
        this.isKey = isKey;
        this.compiler = compiler;
        record = compiler.record(writer, wanted);
        whole = new EnvelopeImage(record, new RowSchemas(record, compiler.facts(), budget), () -> Fillers.UNKNOWN);
        rows = new FlatRows(fields, table, this, options, budget);
    }

    /** The plan of a record, or null if it is not flattened. {@code reader} is the schema of the table's rows. */
    static @Nullable Plan ofValue(
            Schema writer, @Nullable Schema reader, Compiler compiler, Options options, CacheBudget budget) {
        FlatFields fields = FlatFields.find(names(writer), shownBy(writer), options);
        if (fields == null) {
            return null;
        }
        Schema wanted = reader == null ? writer : withAddedFields(EnvelopePlan.rowsOf(reader), writer, fields);
        Producer producer = fields.producer();
        fields = reader == null ? fields : new FlatFields(producer, names(wanted), options);
        return new FlatPlan(writer, wanted, fields, producer.table(nameOf(writer)), false, compiler, options, budget);
    }

    /** The plan that makes a delete of a key. */
    static Plan ofTombstone(Schema key, Compiler compiler, Options options, CacheBudget budget) {
        if (key.getType() != Schema.Type.RECORD || key.getFields().isEmpty()) {
            throw FlatRows.unusableKey("its key is no record");
        }
        Producer producer = options.find(FlatOptions.PRODUCER).orElse(requireNonNullElse(shownBy(key), Producer.NONE));
        TableId table =
                producer == Producer.NONE ? compiler.record(key, key).schema().table() : producer.table(nameOf(key));
        FlatFields fields = new FlatFields(producer, names(key), options);
        return new FlatPlan(key, key, fields, table, true, compiler, options, budget);
    }

    private static @Nullable Producer shownBy(Schema record) {
        if (Boolean.TRUE.equals(record.getObjectProp(Annotations.ONLY_COLUMNS))) {
            return Producer.NONE;
        }
        boolean isTiCdcs = record.getFields().stream()
                .anyMatch(field -> Resolution.withoutNull(field.schema()).getObjectProp(Annotations.CONNECT_PARAMETERS)
                                instanceof Map<?, ?> parameters
                        && parameters.containsKey(ConnectType.TIDB_TYPE));
        if (isTiCdcs) {
            return Producer.TICDC;
        }
        return record.getObjectProp(Annotations.CONNECT_NAME) instanceof String name ? FlatFields.shownBy(name) : null;
    }

    /** Connect's name is the one that Avro's rules for names did not change. */
    private static String nameOf(Schema record) {
        return record.getObjectProp(Annotations.CONNECT_NAME) instanceof String name ? name : record.getFullName();
    }

    private static List<String> names(Schema record) {
        return record.getFields().stream().map(Schema.Field::name).toList();
    }

    /** The reader's columns and then the producer's fields, without which a delete would pass for another change. */
    private static Schema withAddedFields(Schema reader, Schema writer, FlatFields fields) {
        Set<String> columns = new HashSet<>(fields.columnFields());
        List<Schema.Field> added = new ArrayList<>();
        boolean onlyImages = false;
        for (Schema.Field field : writer.getFields()) {
            Schema row = Resolution.withoutNull(field.schema());
            if (fields.isImage(field.pos()) && row.getType() == Schema.Type.RECORD) {
                Schema image = withAddedFields(reader, row, fields.ofImage(names(row)));
                added.add(new Schema.Field(field.name(), Schema.createUnion(Schema.create(Schema.Type.NULL), image)));
                onlyImages = columns.isEmpty();
            } else if (!columns.contains(field.name())) {
                added.add(new Schema.Field(field, field.schema()));
            }
        }
        Set<String> taken = added.stream().map(Schema.Field::name).collect(Collectors.toSet());
        List<Schema.Field> all = new ArrayList<>();
        for (Schema.Field field : onlyImages ? List.<Schema.Field>of() : reader.getFields()) {
            if (!taken.contains(field.name())) {
                all.add(new Schema.Field(field, field.schema()));
            }
        }
        all.addAll(added);
        return Schema.createRecord(writer.getName(), null, writer.getNamespace(), false, all);
    }

    @Override
    public ChangeEvent read(Input in, List<String> key, int index) {
        in.base = in.position;
        in.spend(Input.VALUES_PER_ROW);
        RowCells cells = whole.read(in, 1);
        // A spare word lets readers load the last value in one go.
        byte[] bytes = in.copyDatum(Long.BYTES - 1);
        if (isKey) {
            return rows.toDelete(cells.toImage(record.schema(), bytes), "");
        }
        return rows.toEvent(whole.build(cells, bytes, record.schema().table(), List.of()), key, "");
    }

    @Override
    public RowSchema ofRecord(TableId table) {
        return record.schema();
    }

    @Override
    public Fillers fillers() {
        return compiler.fillers(
                writer, fields.columnFields().stream().map(wanted::getField).toList());
    }

    @Override
    public boolean hasSchema() {
        return true;
    }

    @Override
    public boolean hasDebeziumRows() {
        return fields.producer() != Producer.GOLDENGATE;
    }

    @Override
    public boolean hasColumn(String name) {
        return writer.getField(name) != null || record.schema().indexOf(name) >= 0;
    }
}
