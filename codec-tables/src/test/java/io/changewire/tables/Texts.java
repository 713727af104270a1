package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.testing.database.Database;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Spells our rows as {@link Database#rows} spells a server's. */
final class Texts {
    private Texts() {}

    static List<Map<String, String>> of(LatestState state, TableId table) {
        TableStructure structure = state.structure(table).orElseThrow();
        return state.rows(table).stream().map(row -> of(row, structure)).toList();
    }

    /** The present cells, which must be of their columns' kinds. */
    static Map<String, String> of(RowImage row, TableStructure structure) {
        assertThat(row.size()).isEqualTo(structure.columns().size());
        Map<String, String> texts = new LinkedHashMap<>();
        for (int index = 0; index < row.size(); index++) {
            TableColumn column = structure.columns().get(index);
            if (row.schema().column(index).type().kind() != column.type().kind()) {
                throw new AssertionError(column + " holds " + row.schema().column(index));
            }
            if (row.isPresent(index)) {
                texts.put(column.name(), of(row.get(index), column.type()));
            }
        }
        return texts;
    }

    static String of(Object value, ColumnType type) {
        if (value == null || value instanceof String) {
            return (String) value;
        }
        if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        }
        if (value instanceof Number number) {
            boolean floats = number instanceof Float || number instanceof Double;
            return (floats ? new BigDecimal(number.doubleValue()) : new BigDecimal(number.toString()))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        String text =
                type.print(value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value);
        return value instanceof List || value instanceof byte[]
                ? text
                : text.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
    }
}
