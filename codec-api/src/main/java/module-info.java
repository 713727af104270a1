/** Changewire's event model, and the SPI that formats implement. */
@SuppressWarnings("module") // The modules that it exports to are built after it.
module io.changewire {
    requires static transitive org.jspecify;

    exports io.changewire;
    exports io.changewire.spi;
    exports io.changewire.internal.bytes to
            io.changewire.arrow,
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.cache to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.cell to
            io.changewire.arrow,
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.tables,
            io.changewire.testkit;
    exports io.changewire.internal.connect to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.error to
            io.changewire.arrow,
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.tables,
            io.changewire.testkit;
    exports io.changewire.internal.flat to
            io.changewire.avro,
            io.changewire.json,
            io.changewire.kafka;
    exports io.changewire.internal.framing to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.guard to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.mysql to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.tables,
            io.changewire.testkit;
    exports io.changewire.internal.option to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.testkit;
    exports io.changewire.internal.table to
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.tables,
            io.changewire.testkit;
    exports io.changewire.internal.value to
            io.changewire.arrow,
            io.changewire.avro,
            io.changewire.canal,
            io.changewire.jdbc,
            io.changewire.json,
            io.changewire.kafka,
            io.changewire.sql,
            io.changewire.tables,
            io.changewire.testkit;

    uses io.changewire.spi.DecoderProvider;
    uses io.changewire.spi.EncoderProvider;
}
