package io.changewire.testkit;

import static io.changewire.testkit.ChangeAssertions.assertThatChange;
import static io.changewire.testkit.ChangeAssertions.assertThatEvents;
import static io.changewire.testkit.ChangeAssertions.assertThatRow;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.Source;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangeAssertionsTest {
    private final TestTable orders = TestTable.of("shop", "orders", "id bigint", "total decimal(10,2)", "note text")
            .withKey("id")
            .withSource(Source.builder().position("binlog.000007", 600).build());
    private final RowChange update = orders.update(orders.row(7, "250.00", null), "total", "9.50");
    private final RowChange delete = orders.delete(7, "9.50", TestTable.ABSENT);
    private final List<ChangeEvent> events = List.of(orders.truncate(), update, delete);

    @Test
    void trueClaimsPass() {
        assertThatEvents(events)
                .hasKinds(ChangeEvent.Kind.TRUNCATE, ChangeEvent.Kind.ROW, ChangeEvent.Kind.ROW)
                .hasOperations(Operation.UPDATE, Operation.DELETE)
                .change(0)
                .isUpdateOf("shop.orders")
                .hasKeyColumns("id")
                .hasChanged("total")
                .hasPosition("binlog.000007", 600)
                .hasBefore("total", "250.00")
                .hasAfter("note", null);
        assertThatChange(delete)
                .isDeleteOf("shop.orders")
                .before()
                .lacks("note")
                .hasExactly(Map.of("id", 7, "total", "9.50"));
    }

    @Test
    void falseClaimsOfEventsFail() {
        fails(() -> assertThatEvents(events).hasKinds(ChangeEvent.Kind.ROW), "the kinds of");
        fails(() -> assertThatEvents(events).hasOperations(Operation.DELETE, Operation.UPDATE), "the operations of");
        fails(() -> assertThatEvents(events).singleChange(), "Expected one row change but found 2");
        fails(() -> assertThatEvents(events).change(2), "found only 2");
        fails(() -> assertThatChange(orders.truncate()), "Expected a row change but got Truncate");
    }

    @Test
    void falseClaimsOfAChangeFail() {
        fails(
                () -> assertThatChange(update).isInsertOf("shop.orders"),
                "INSERT shop.orders but found UPDATE shop.orders");
        fails(() -> assertThatChange(update).isUpdateOf("orders"), "UPDATE orders but found");
        fails(() -> assertThatChange(update).hasKeyColumns(), "key columns [] but found [id]");
        fails(() -> assertThatChange(update).hasChanged("note"), "changed columns [note] but found [total]");
        fails(() -> assertThatChange(update).hasPosition("binlog.000007", 4), "found binlog.000007:600");
        fails(() -> assertThatChange(update).hasBefore("total", "9.50"), "the before-image");
        fails(() -> assertThatChange(delete).hasAfter("id", 7), "the after-image");
    }

    @Test
    void nullAbsentAndScaleAreToldApart() {
        fails(() -> assertThatRow(delete.row()).has("note", null), "it is absent");
        fails(() -> assertThatRow(update.row()).has("note", "100%"), "\"100%\" (String) but found NULL");
        fails(() -> assertThatRow(update.row()).lacks("note"), "[note] to be absent");
        fails(() -> assertThatRow(update.row()).has("total", new BigDecimal("9.5")), "found 9.50");
        fails(() -> assertThatRow(delete.row()).hasExactly(Map.of("id", 7)), "[total] to be absent");
    }

    private static void fails(Runnable claim, String words) {
        assertThatThrownBy(claim::run).isInstanceOf(AssertionError.class).hasMessageContaining(words);
    }
}
