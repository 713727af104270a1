package io.changewire.json.debezium;

import io.changewire.Options;
import io.changewire.json.io.JsonFormat;
import io.changewire.json.io.JsonProvider;
import io.changewire.json.table.ColumnTypes;
import io.changewire.spi.MessageDecoder;

/** Provides the decoder of format {@code debezium-json}, with or without Kafka Connect's {@code schema} wrapper. */
public final class DebeziumJsonProvider extends JsonProvider {
    public DebeziumJsonProvider() {
        super(JsonFormat.DEBEZIUM, ColumnTypes.OPTION);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new DebeziumJsonDecoder(options);
    }
}
