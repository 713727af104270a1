package io.changewire.json.maxwell;

import io.changewire.Options;
import io.changewire.json.io.JsonFormat;
import io.changewire.json.io.JsonProvider;
import io.changewire.json.table.ColumnTypes;
import io.changewire.spi.MessageDecoder;

/** Provides format {@code maxwell-json}. */
public final class MaxwellJsonProvider extends JsonProvider {
    public MaxwellJsonProvider() {
        super(JsonFormat.MAXWELL, ColumnTypes.OPTION);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new MaxwellDecoder(options);
    }
}
