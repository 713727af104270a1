/** Format {@code canal-protobuf}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.changewire.canal {
    requires transitive io.changewire;
    requires com.google.protobuf;
    requires static canal.protocol;

    exports io.changewire.canal;

    provides io.changewire.spi.DecoderProvider with
            io.changewire.canal.CanalProtobufProvider;
    provides io.changewire.spi.EncoderProvider with
            io.changewire.canal.CanalProtobufProvider;
}
