package io.changewire.avro.datum;

import static java.util.Objects.requireNonNull;

import io.changewire.Column;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.avro.datum.Fields.Field;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.connect.ShownDefaults;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A record, whose fields become the columns of a row. It is defined after it is made, since it may refer to itself. */
final class RecordNode extends Node {
    private final TableId name;
    private final String format;
    private List<Column> columns = List.of();
    private CellReader[] readers = {};
    private Fields stored = new Fields(List.of(), false);
    private Fields skipped = stored;
    private int width;
    boolean shapes;
    final Set<String> nullByDefault = new HashSet<>();
    private @Nullable RowCells defaults;
    private @Nullable RowSchema schema;

    RecordNode(TableId name, String format) {
        this.name = name;
        this.format = format;
    }

    /** {@code defaults} holds the columns that no field fills; it is null if there are none. */
    void define(List<Column> columns, List<Field> fields, @Nullable RowCells defaults, boolean shapes) {
        CellReader[] bySlot = new CellReader[columns.size()];
        Arrays.fill(bySlot, CellReader.OBJECTS_ONLY);
        for (Field field : fields) {
            if (field.slot() != Fields.UNWANTED) {
                bySlot[field.slot()] = field.node().cellReader(shapes);
            }
        }
        this.columns = columns;
        this.defaults = defaults;
        width = columns.size();
        readers = bySlot;
        this.shapes = shapes;
        stored = new Fields(fields, shapes);
        skipped = new Fields(fields.stream().map(Field::unwanted).toList(), shapes);
        schema = schemaOf(name, List.of());
    }

    boolean isDefined() {
        return schema != null;
    }

    /** The schema of this record's rows under its own name. */
    RowSchema schema() {
        return requireNonNull(schema);
    }

    /** The schema of this record's rows as those of a table. */
    RowSchema schemaOf(TableId table, List<String> key) {
        RowSchema.Builder builder = RowSchema.builder(table).format(format).key(key);
        columns.forEach(builder::column);
        Set<String> surelyNull = columns.stream()
                .filter(column -> nullByDefault.contains(column.name()) && ShownDefaults.include(table, column.type()))
                .map(Column::name)
                .collect(Collectors.toSet());
        return new CellSchema(builder, readers, surelyNull);
    }

    List<Field> skippedFields() {
        return skipped.list();
    }

    RowCells readCells(Input in, int depth) {
        RowCells row = defaults == null ? new RowCells(width) : new RowCells(defaults);
        stored.read(in, row, depth);
        return row;
    }

    @Override
    void skip(Input in, int depth) {
        skipped.read(in, RowCells.NONE, Input.deeper(depth));
    }

    @Override
    RowImage read(Input in) {
        return readCells(in, 1).toImage(schema(), in.bytes);
    }
}
