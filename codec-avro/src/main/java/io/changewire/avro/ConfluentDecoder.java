package io.changewire.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.avro.datum.Input;
import io.changewire.avro.datum.Plan;
import io.changewire.avro.schema.SchemaId;
import io.changewire.avro.schema.WriterSchemas;
import io.changewire.spi.MessageDecoder;
import io.changewire.spi.connect.DebeziumMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Format {@code avro-confluent}: a datum whose schema is named by a prefix or by a header, and likewise its key. */
final class ConfluentDecoder implements MessageDecoder {
    private final Plans plans;
    private final WriterSchemas schemas;

    ConfluentDecoder(Options options, WriterSchemas schemas, @Nullable Schema reader) {
        plans = new Plans(options, reader);
        this.schemas = schemas;
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) {
        ConfluentFrame frame = ConfluentFrame.ofValue(message);
        Plan plan = plans.get(frame.id());
        if (plan == null) {
            Schema writer = schemas.find(frame.id());
            if (writer == null) {
                throw schemas.unknown(frame.id(), frame.adviceIfUnknown());
            }
            plan = plans.compile(frame.id(), 0, writer);
        }
        byte[] key = message.key();
        List<String> keyColumns =
                key == null || key.length == 0 ? List.of() : keyColumns(key, message, frame.id(), plan);
        return plan.isBytes()
                ? plans.readDatum(plan, frame.withLength(message), 0, keyColumns)
                : plans.readDatum(plan, message, frame.prefix(), keyColumns);
    }

    /**
     * Debezium's key comes from a converter, so one that starts as Avro must be readable. An application's can be
     * anything: a long, for one, starts with a zero byte too.
     */
    private List<String> keyColumns(byte[] key, WireMessage message, SchemaId valueId, Plan value) {
        ConfluentFrame frame = ConfluentFrame.ofKey(key, message);
        if (frame == null) {
            return key[0] == '{' ? JsonKeys.fields(key) : List.of();
        }
        if (frame.id().equals(valueId)) {
            return List.of();
        }
        KeySchema name = new KeySchema(frame.id());
        Plan plan = plans.get(name);
        if (plan == null) {
            Schema writer = schemas.find(frame.id());
            if (writer == null && value.hasDebeziumRows()) {
                throw schemas.unknown(frame.id(), "; it is that of the message's key");
            }
            if (writer == null) {
                return List.of();
            }
            plan = plans.compileKey(name, writer);
        }
        Input in = plans.newInput();
        in.open(key, frame.prefix(), key.length);
        try {
            List<String> names = plan.readKey(in);
            if (!names.isEmpty()) {
                in.finish();
            }
            return names;
        } catch (DecodeException e) {
            if (value.hasDebeziumRows()) {
                throw e.advise("this is in the message's key");
            }
            return List.of();
        }
    }

    private record KeySchema(SchemaId id) {}

    /** Keys from Kafka Connect's JSON converter, which is often kept for keys when values are Avro. */
    private static final class JsonKeys {
        private static final ObjectMapper JSON = new ObjectMapper();

        static List<String> fields(byte[] key) {
            try {
                JsonNode json = JSON.readTree(key);
                boolean wrapped = json.size() == 2 && json.path("schema").isObject() && json.has("payload");
                List<String> names = new ArrayList<>();
                (wrapped ? json.path("payload") : json).fieldNames().forEachRemaining(names::add);
                return DebeziumMessage.keyColumns(names);
            } catch (IOException e) {
                return List.of();
            }
        }
    }
}
