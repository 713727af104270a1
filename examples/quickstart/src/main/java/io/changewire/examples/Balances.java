package io.changewire.examples;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Operation;
import io.changewire.RowChange;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Prints each change of an account's balance in a Canal message. */
public final class Balances {
    private Balances() {}

    /** Reads the message from the file that the one argument names. */
    @SuppressWarnings("NullAway") // Canal's protobuf gives every update both images.
    public static void main(String[] args) throws IOException {
        byte[] message = Files.readAllBytes(Path.of(args[0]));

        Map<String, String> options = Map.of("time-zone", "Asia/Shanghai", "include-tables", "basic\\.account");
        ChangeDecoder decoder = Codecs.decoder("canal-protobuf", options);
        for (ChangeEvent event : decoder.decode(message)) {
            if (event instanceof RowChange change && change.operation() == Operation.UPDATE) {
                long id = change.after().getLong("id");
                BigDecimal was = change.before().getDecimal("balance");
                BigDecimal now = change.after().getDecimal("balance");
                System.out.println(change.table() + " " + id + ": " + was + " -> " + now);
            }
        }
    }
}
