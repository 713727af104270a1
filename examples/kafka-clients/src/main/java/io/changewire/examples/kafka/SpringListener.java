package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.tables.LatestState;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.CommonContainerStoppingErrorHandler;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.stereotype.Component;

/** Keeps a {@link LatestState} up to date under Spring Kafka. */
@Component
public final class SpringListener {
    private final LatestState state;

    public SpringListener(LatestState state) {
        this.state = state;
    }

    @KafkaListener(topics = "${cdc.topic}")
    public void onMessage(ConsumerRecord<byte[], List<ChangeEvent>> record) {
        if (record.value() != null) {
            synchronized (state) {
                record.value().forEach(event -> state.add(event, record.partition()));
            }
        }
    }

    /** Spring's default handler passes over a record whose listener keeps failing, which would lose its changes. */
    @Bean
    public static CommonErrorHandler stopOnError() {
        return new CommonContainerStoppingErrorHandler();
    }
}
