package io.changewire.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.avro.container.Compression;
import io.changewire.avro.container.Container;
import io.changewire.avro.datum.Input;
import io.changewire.avro.datum.Plan;
import io.changewire.avro.schema.SchemaId;
import io.changewire.avro.schema.SchemaText;
import io.changewire.avro.schema.WriterSchemas;
import io.changewire.internal.bytes.Bytes;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** Format {@code avro}: a container, a single object, or a bare datum of the schema that the options give. */
final class AvroDecoder implements MessageDecoder {
    /** The bytes C3 01, and a little-endian fingerprint. */
    private static final int SINGLE_OBJECT_PREFIX = 10;

    private final Plans plans;
    private final WriterSchemas schemas;
    private final @Nullable Schema given;
    private final @Nullable SchemaId givenId;
    private final int maxMessageBytes;
    private final int maxBlockBytes;

    AvroDecoder(Options options, WriterSchemas schemas, @Nullable Schema given, @Nullable Schema reader) {
        plans = new Plans(options, reader);
        this.schemas = schemas;
        this.given = given;
        givenId = given == null ? null : fingerprint(SchemaNormalization.parsingFingerprint64(given));
        maxMessageBytes = options.get(Limits.MAX_MESSAGE_BYTES);
        maxBlockBytes = options.get(Compression.MAX_BLOCK_BYTES);
    }

    static boolean isSingleObject(WireMessage message) {
        return message.length() >= SINGLE_OBJECT_PREFIX
                && message.array()[message.offset()] == (byte) 0xC3
                && message.array()[message.offset() + 1] == 1;
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) throws IOException {
        if (Container.isAtStartOf(message)) {
            return readContainer(message);
        }
        return isSingleObject(message) ? readSingleObject(message) : readBare(message);
    }

    private List<ChangeEvent> readBare(WireMessage message) {
        if (givenId == null) {
            Lookalikes.refuse(message);
            throw new DecodeException("the message is neither an Avro container nor a single object")
                    .advise("a bare datum needs the option schema or schema-file")
                    .at(0);
        }
        return plans.readDatum(givenPlan(givenId), message, 0, List.of());
    }

    private Plan givenPlan(SchemaId id) {
        Plan plan = plans.get(id);
        return plan != null ? plan : plans.compile(id, 0, requireNonNull(given));
    }

    private List<ChangeEvent> readSingleObject(WireMessage message) {
        SchemaId id = fingerprint(Bytes.word(message.array(), message.offset() + 2));
        Plan plan = id.equals(givenId) ? givenPlan(id) : plans.get(id);
        if (plan == null) {
            Schema writer = schemas.find(id);
            if (writer == null) {
                return readBareOrRefuse(message, id);
            }
            plan = plans.compile(id, 0, writer);
        }
        return plans.readDatum(plan, message, SINGLE_OBJECT_PREFIX, List.of());
    }

    /** A bare datum whose first value is -98 starts with the same two bytes as a single object. */
    private List<ChangeEvent> readBareOrRefuse(WireMessage message, SchemaId id) {
        try {
            return readBare(message);
        } catch (DecodeException e) {
            throw schemas.unknown(id, "; give this single object's schema in schema, schema-file or schema-dir");
        }
    }

    private static SchemaId fingerprint(long value) {
        return new SchemaId(SchemaId.Kind.FINGERPRINT, 0, value);
    }

    /** A small container can inflate to more events than the heap holds, so many are first measured and then kept. */
    private List<ChangeEvent> readContainer(WireMessage message) throws IOException {
        HeldEvents events = HeldEvents.untilLarge();
        readContainer(message, events);
        if (events.wereDropped()) {
            events = events.forSecondReading();
            readContainer(message, events);
        }
        return events.list();
    }

    private void readContainer(WireMessage message, HeldEvents events) throws IOException {
        Container container = new Container(message, maxMessageBytes);
        Input in = plans.newInput();
        int inflatable = maxMessageBytes;
        byte[] schema = null;
        Plan plan = null;
        while (container.next()) {
            try {
                if (plan == null || schema != container.schema()) {
                    schema = container.schema();
                    plan = planOf(schema);
                }
                WireMessage records = container.records(Math.min(maxBlockBytes, inflatable));
                inflatable -= records.length();
                in.open(records.array(), records.offset(), records.end());
                readBlock(plan, in, container.count(), events);
            } catch (DecodeException e) {
                // A place among inflated bytes is none in the message, so the block's stands for it.
                throw e.at(container.blockOffset());
            }
        }
    }

    private static void readBlock(Plan plan, Input in, long count, HeldEvents events) {
        in.spend(count);
        for (long record = 0; record < count; record++) {
            int start = in.position();
            ChangeEvent event;
            try {
                event = plan.read(in, List.of(), events.count());
            } catch (DecodeException e) {
                throw e.advise("it is in record " + (record + 1) + " of " + count + " in the block");
            }
            if (event != null) {
                events.add(event, in.position() - start);
            }
        }
        in.finish();
    }

    private Plan planOf(byte[] json) {
        String name = new String(json, ISO_8859_1);
        Plan plan = plans.get(name);
        try {
            return plan != null ? plan : plans.compile(name, json.length, SchemaText.parse(json));
        } catch (IOException e) {
            // With a damaged length the text can run on into rows, so the parser's quotation of it is dropped.
            throw new DecodeException(
                    "the container's header holds no valid schema of at most " + SchemaText.MAX_RECORDS + " records");
        }
    }
}
