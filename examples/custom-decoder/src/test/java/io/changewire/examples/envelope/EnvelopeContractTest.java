package io.changewire.examples.envelope;

import io.changewire.WireMessage;
import io.changewire.testkit.DecoderContract;
import io.changewire.testkit.TestTable;
import java.util.List;
import java.util.stream.Stream;

class EnvelopeContractTest extends DecoderContract {
    @Override
    protected String format() {
        return "envelope";
    }

    @Override
    protected List<WireMessage> samples() {
        TestTable orders = TestTable.of("shop", "orders", "id bigint", "total decimal(10,2)");
        TestTable users = TestTable.of("shop", "users", "id int", "email varchar(80)");
        return Stream.of(orders.insert(7, "250.00"), orders.delete(7, "9.50"), users.insert(1, "mei@example.com"))
                .map(change -> WireMessage.of(EnvelopeWriter.write(change)))
                .toList();
    }

    /** A protobuf message that is cut between two fields is a valid, shorter message. */
    @Override
    protected boolean detectsEveryCut() {
        return false;
    }
}
