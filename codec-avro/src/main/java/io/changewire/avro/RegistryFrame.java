package io.changewire.avro;

import io.changewire.DecodeException;
import io.changewire.WireMessage;
import io.changewire.avro.container.Compression;
import io.changewire.avro.schema.SchemaId;
import io.changewire.avro.schema.SchemaId.Kind;
import io.changewire.internal.framing.SchemaIdPrefix;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryData;
import org.jspecify.annotations.Nullable;

/**
 * How a registry's serializer names a datum's schema: in {@link IdHeaders}, or in one of these prefixes.
 *
 * <ul>
 *   <li>Confluent: byte 0 and an id of four bytes, or byte 1 and a GUID.
 *   <li>Apicurio: byte 0 and an id of four or eight bytes. Registries count from 1, so four zeros start a long id.
 *   <li>AWS Glue: byte 3, then 0 or, for zlib, 5, and the UUID of the schema's version.
 * </ul>
 *
 * @param id the schema's name
 * @param prefix the number of bytes before the datum
 * @param zlib whether the datum is compressed
 */
record RegistryFrame(SchemaId id, int prefix, boolean zlib) {
    private static final int ID_PREFIX = 1 + Integer.BYTES;
    private static final int LONG_ID_PREFIX = 1 + Long.BYTES;
    private static final int GUID_PREFIX = 1 + 2 * Long.BYTES;
    private static final int GLUE_PREFIX = 2 + 2 * Long.BYTES;
    private static final int GLUE = 3;
    private static final int GLUE_ZLIB = 5;
    private static final int LONGEST_INT = 5;

    // Registries count ids from 1, and Confluent Cloud's from 100,001.
    private static final int UNLIKELY_ID = 1 << 24;

    static boolean frames(WireMessage message) {
        return IdHeaders.VALUE.nameSchemaOf(message)
                || (at(message.array(), message.offset(), message.length()) != null
                        && !SchemaIdPrefix.precedesObject(message));
    }

    static RegistryFrame ofValue(WireMessage message) {
        SchemaId id = IdHeaders.VALUE.id(message);
        RegistryFrame frame =
                id != null ? new RegistryFrame(id, 0, false) : at(message.array(), message.offset(), message.length());
        if (frame != null) {
            return frame;
        }
        Lookalikes.refuse(message);
        byte first = message.array()[message.offset()];
        if (first == GLUE && message.length() >= GLUE_PREFIX) {
            throw new DecodeException("the first byte is AWS Glue's, but the compression is neither none nor zlib")
                    .at(1);
        }
        if (first == 0 || first == 1 || first == GLUE) {
            throw new DecodeException("the message is truncated: it ends inside its schema's id").at(message.length());
        }
        throw new DecodeException("the first byte is not the magic byte 0 of Confluent's framing")
                .advise(
                        first == '{' || first == '['
                                ? "the data looks like JSON"
                                : "if the schema's id is in a Kafka header, pass the headers; for a bare datum, use format avro")
                .at(0);
    }

    /** Null for a key that some other serializer wrote. */
    static @Nullable RegistryFrame ofKey(byte[] key, WireMessage message) {
        SchemaId id = IdHeaders.KEY.id(message);
        RegistryFrame frame = id != null ? new RegistryFrame(id, 0, false) : at(key, 0, key.length);
        return frame != null && frame.id.kind() == Kind.ID && frame.id.low() <= 0 ? null : frame;
    }

    /** The prefix that starts these bytes, if one does. */
    static @Nullable RegistryFrame at(byte[] bytes, int offset, int length) {
        if (length >= ID_PREFIX && bytes[offset] == 0) {
            int id = ByteBuffer.wrap(bytes).getInt(offset + 1);
            long longId =
                    id == 0 && length >= LONG_ID_PREFIX ? ByteBuffer.wrap(bytes).getLong(offset + 1) : 0;
            return longId != 0
                    ? new RegistryFrame(new SchemaId(Kind.LONG_ID, 0, longId), LONG_ID_PREFIX, false)
                    : new RegistryFrame(new SchemaId(Kind.ID, 0, id), ID_PREFIX, false);
        }
        if (length >= GUID_PREFIX && bytes[offset] == 1) {
            return new RegistryFrame(uuid(Kind.GUID, bytes, offset + 1), GUID_PREFIX, false);
        }
        if (length >= GLUE_PREFIX && bytes[offset] == GLUE) {
            boolean zlib = bytes[offset + 1] == GLUE_ZLIB;
            return zlib || bytes[offset + 1] == 0
                    ? new RegistryFrame(uuid(Kind.GLUE_VERSION, bytes, offset + 2), GLUE_PREFIX, zlib)
                    : null;
        }
        return null;
    }

    private static SchemaId uuid(Kind kind, byte[] bytes, int offset) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new SchemaId(kind, halves.getLong(offset), halves.getLong(offset + Long.BYTES));
    }

    /** Whether a key of this length can be a long or a UUID, or other bytes that start like a prefix by chance. */
    boolean mayBeChance(int keyLength, SchemaId valueId) {
        return prefix > 0
                && (keyLength == Long.BYTES
                        || keyLength == 2 * Long.BYTES
                        || prefix == GUID_PREFIX
                        || (prefix == ID_PREFIX ? id.low() >= UNLIKELY_ID : id.kind() != valueId.kind()));
    }

    String adviceIfUnknown() {
        // A bare datum can start with byte 0 too, as every insert of Debezium's does.
        String bare = "; the 5-byte header may be missing, and the message a bare datum for format avro";
        return switch (id.kind()) {
            case ID, GUID, FINGERPRINT ->
                prefix == GUID_PREFIX || (prefix == ID_PREFIX && (id.low() <= 0 || id.low() >= UNLIKELY_ID))
                        ? bare
                        : "";
            case GLUE_VERSION -> "; Glue's API is not called, so give the schema in schema-dir or through a resolver";
            case LONG_ID, GLOBAL_ID, CONTENT_ID ->
                "; a registry knows it only through Apicurio's own API, "
                        + "for which registry.url ends in /apis/registry/v2 or /apis/registry/v3";
        };
    }

    /** What follows the prefix, inflated if it is compressed. */
    WireMessage datum(WireMessage message, int maxInflated) {
        WireMessage rest = WireMessage.of(message.array(), message.offset() + prefix, message.length() - prefix);
        return zlib ? Compression.inflateZlib(rest, maxInflated) : rest;
    }

    /** The datum of the schema {@code bytes} as Avro has it: Confluent's serializer leaves out the length. */
    WireMessage withLength(WireMessage message) {
        int length = message.length() - prefix;
        byte[] datum = new byte[LONGEST_INT + length];
        int start = BinaryData.encodeInt(length, datum, 0);
        System.arraycopy(message.array(), message.offset() + prefix, datum, start, length);
        return WireMessage.of(datum, 0, start + length);
    }
}
