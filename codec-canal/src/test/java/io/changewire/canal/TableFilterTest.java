package io.changewire.canal;

import static io.changewire.canal.Entries.FORMAT;
import static io.changewire.canal.Entries.column;
import static io.changewire.canal.Entries.header;
import static io.changewire.canal.Entries.insert;
import static io.changewire.canal.Entries.packet;
import static io.changewire.canal.Entries.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.testing.TestData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFilterTest {
    private static final CanalEntry.Column ID = column(0, "id", "int", "1");

    private final ChangeDecoder ordersOnly = Codecs.decoder(FORMAT, Map.of("include-tables", "shop\\.orders"));

    @Test
    void patternsMatchTheWholeNameAndExcludeWins() {
        ChangeDecoder decoder =
                Codecs.decoder(FORMAT, Map.of("include-tables", "shop\\.orders(_\\d+)?", "exclude-tables", ".*_9"));

        List<ChangeEvent> events = decoder.decode(
                packet(insert("orders", ID), insert("orders_old", ID), insert("orders_1", ID), insert("orders_9", ID)));

        assertThat(TestData.rows(events))
                .extracting(change -> change.table().name())
                .containsExactly("orders", "orders_1");
    }

    @Test
    void theRowsOfASkippedTableAreNotRead() {
        byte[] message = packet(insert("audit", ID, ID), insert("orders", ID));

        assertThatThrownBy(() -> Codecs.decoder(FORMAT).decode(message)).hasMessageContaining("occurs twice");
        assertThat(ordersOnly.decode(message)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "RENAME, true, RENAME TABLE orders TO audit, true",
        "ERASE, true, 'DROP TABLE audit, orders', true",
        "UPDATE, false, UPDATE audit JOIN orders SET orders.n = 0, true",
        "QUERY, true, DROP DATABASE shop, true",
        "ALTER, true, ALTER TABLE audit EXCHANGE PARTITION p WITH TABLE orders, true",
        "ALTER, true, ALTER TABLE audit ADD n INT, false",
        "TRUNCATE, true, TRUNCATE audit, false",
        "QUERY, false, INSERT INTO audit VALUES ('secret'), false"
    })
    void anotherTablesEventStaysOnlyIfItMayConcernAKeptOne(EventType type, boolean isDdl, String sql, boolean kept) {
        assertThat(ordersOnly.decode(packet(sql(header("audit"), type, isDdl, sql))))
                .hasSize(kept ? 1 : 0);
    }
}
