package io.changewire.canal;

import io.changewire.ChangeEncoder;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.EncoderProvider;
import io.changewire.spi.MessageDecoder;

/** Provides format {@code canal-protobuf}: Canal's {@code Packet}, or a bare {@code Entry}. */
public final class CanalProtobufProvider implements DecoderProvider, EncoderProvider {
    static final String FORMAT = "canal-protobuf";

    @Override
    public String format() {
        return FORMAT;
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new PacketDecoder(options);
    }

    @Override
    public ChangeEncoder newEncoder(Options options) {
        return new PacketEncoder(options);
    }

    @Override
    public boolean recognizes(WireMessage message) {
        return Recognizer.isCanal(message);
    }

    @Override
    public String toString() {
        return FORMAT;
    }
}
