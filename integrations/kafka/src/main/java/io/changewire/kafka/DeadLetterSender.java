package io.changewire.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.WireMessage;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/** Copies bad messages to a topic. */
record DeadLetterSender(Producer<byte[], byte[]> producer, String topic) implements BadMessageHandler {
    @Override
    public void handle(BadMessage bad) {
        WireMessage letter = bad.message()
                .withHeader("changewire.error", bad.reason().getBytes(UTF_8))
                .withHeader("changewire.topic", bad.message().topic().getBytes(UTF_8))
                .withHeader(
                        "changewire.skipped-rows",
                        Integer.toString(bad.skippedRows()).getBytes(UTF_8));
        try {
            // Without the wait, the consumer could commit past a message that no topic holds.
            producer.send(KafkaMessages.toRecord(topic, letter)).get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw new KafkaException("Cannot send a bad message to the topic " + topic, e);
        }
    }
}
