package io.changewire.paimon;

import java.io.Serial;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.connectors.kafka.KafkaDeserializationSchema;
import org.apache.paimon.flink.action.cdc.CdcSourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Wraps each Kafka record as a {@link Message}, a tombstone too, since that can be a delete.
 *
 * <p>It is a proxy because Flink's interface exists in two forms of one name: {@code flink-sql-connector-kafka} moves
 * the {@code ConsumerRecord} in its methods to another package, and {@code flink-connector-kafka} does not.
 */
@SuppressWarnings("deprecation") // Paimon asks for this interface.
final class Deserializer implements InvocationHandler, Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private final Map<String, String> options;
    private transient @Nullable Getters getters;

    private Deserializer(Map<String, String> options) {
        this.options = options;
    }

    @SuppressWarnings("unchecked") // Every record that it makes is a CdcSourceRecord.
    static KafkaDeserializationSchema<CdcSourceRecord> of(Map<String, String> options) {
        return (KafkaDeserializationSchema<CdcSourceRecord>) Proxy.newProxyInstance(
                Deserializer.class.getClassLoader(),
                new Class<?>[] {KafkaDeserializationSchema.class},
                new Deserializer(options));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, args);
        }
        return switch (method.getName()) {
            case "deserialize" -> wrap(args[0]);
            case "isEndOfStream" -> false;
            case "getProducedType" -> TypeInformation.of(CdcSourceRecord.class);
            case "equals" -> proxy == args[0];
            default -> method.invoke(this, args);
        };
    }

    private CdcSourceRecord wrap(Object record) throws ReflectiveOperationException {
        if (getters == null) {
            getters = new Getters(record.getClass());
        }
        List<Tuple2<String, byte @Nullable []>> headers = new ArrayList<>();
        for (Object header : (Iterable<?>) getters.headers.invoke(record)) {
            headers.add(
                    Tuple2.of((String) getters.headerKey.invoke(header), (byte[]) getters.headerValue.invoke(header)));
        }
        String topic = (String) getters.topic.invoke(record);
        return new CdcSourceRecord(
                topic,
                null,
                new Message(
                        options,
                        topic,
                        (Integer) getters.partition.invoke(record),
                        (byte[]) getters.key.invoke(record),
                        (byte[]) getters.value.invoke(record),
                        headers));
    }

    private static final class Getters {
        final Method topic;
        final Method partition;
        final Method key;
        final Method value;
        final Method headers;
        final Method headerKey;
        final Method headerValue;

        Getters(Class<?> record) throws NoSuchMethodException {
            topic = record.getMethod("topic");
            partition = record.getMethod("partition");
            key = record.getMethod("key");
            value = record.getMethod("value");
            headers = record.getMethod("headers");
            Class<?> header = headers.getReturnType()
                    .getMethod("lastHeader", String.class)
                    .getReturnType();
            headerKey = header.getMethod("key");
            headerValue = header.getMethod("value");
        }
    }
}
