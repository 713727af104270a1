/** Changewire's event model, and the SPI that formats implement. */
module io.changewire {
    requires static transitive org.jspecify;

    exports io.changewire;
    exports io.changewire.spi;
    exports io.changewire.spi.connect;
    exports io.changewire.spi.mysql;

    uses io.changewire.spi.DecoderProvider;
    uses io.changewire.spi.EncoderProvider;
}
