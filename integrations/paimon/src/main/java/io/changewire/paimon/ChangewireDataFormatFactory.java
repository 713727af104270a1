package io.changewire.paimon;

import java.util.List;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.connectors.kafka.KafkaDeserializationSchema;
import org.apache.paimon.flink.action.cdc.CdcSourceRecord;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.format.AbstractRecordParser;
import org.apache.paimon.flink.action.cdc.format.DataFormat;
import org.apache.paimon.flink.action.cdc.format.DataFormatFactory;

/**
 * The format {@code changewire} of Paimon's {@code kafka_sync_database} and {@code kafka_sync_table}. Paimon finds it
 * through {@code ServiceLoader}.
 */
public final class ChangewireDataFormatFactory implements DataFormatFactory {
    static final String IDENTIFIER = "changewire";

    @Override
    public String identifier() {
        return IDENTIFIER;
    }

    @Override
    public DataFormat create() {
        return new Format();
    }

    @SuppressWarnings("deprecation") // Paimon's interface names Flink's deprecated one.
    private static final class Format implements DataFormat {
        @Override
        public AbstractRecordParser createParser(TypeMapping mapping, List<ComputedColumn> computedColumns) {
            return new Parser(mapping, computedColumns);
        }

        @Override
        public KafkaDeserializationSchema<CdcSourceRecord> createKafkaDeserializer(Configuration kafkaConf) {
            return Deserializer.of(Settings.optionsIn(kafkaConf.toMap()));
        }

        @Override
        public DeserializationSchema<CdcSourceRecord> createPulsarDeserializer(Configuration pulsarConf) {
            throw new UnsupportedOperationException(
                    "The format changewire works with kafka_sync_database and kafka_sync_table, but not with Pulsar");
        }
    }
}
