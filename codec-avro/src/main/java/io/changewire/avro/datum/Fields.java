package io.changewire.avro.datum;

import io.changewire.DecodeException;
import io.changewire.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fields that follow one another in the data, each with the cell that it fills. */
final class Fields {
    /** The slot of a field that is only stepped over. */
    static final int UNWANTED = -1;

    private final Field[] fields;
    private final @Nullable FieldMatcher matcher;

    Fields(List<Field> fields, boolean shapes) {
        this.fields = fields.toArray(new Field[0]);
        matcher = shapes ? new FieldMatcher(fields) : null;
    }

    List<Field> list() {
        return List.of(fields);
    }

    void read(Input in, RowCells row, int depth) {
        in.spend(fields.length);
        for (int next = 0; next < fields.length; next++) {
            if (matcher != null) {
                next = matcher.match(in, next, row);
            }
            if (next < fields.length) {
                fields[next].read(in, row, depth);
            }
        }
    }

    /** A field, and the index of its cell or {@link #UNWANTED}. */
    record Field(String name, Node node, int slot) {
        Field unwanted() {
            return new Field(name, node, UNWANTED);
        }

        private void read(Input in, RowCells row, int depth) {
            try {
                if (slot == UNWANTED) {
                    node.skip(in, depth);
                } else {
                    node.store(in, row, slot, depth);
                }
            } catch (DecodeException e) {
                throw e.in(TableId.UNKNOWN, name);
            }
        }
    }
}
