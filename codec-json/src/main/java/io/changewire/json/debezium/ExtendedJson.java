package io.changewire.json.debezium;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.Limits;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.codecs.DecoderContext;
import org.bson.json.JsonMode;
import org.bson.json.JsonReader;
import org.bson.json.JsonWriterSettings;
import org.bson.types.Decimal128;

/** Reads MongoDB's Extended JSON with MongoDB's library. Only this class needs the library. */
final class ExtendedJson {
    private static final String WRAPPER_START = "{\"v\": ";

    private final BsonDocumentCodec codec = new BsonDocumentCodec();
    private final JsonWriterSettings relaxed =
            JsonWriterSettings.builder().outputMode(JsonMode.RELAXED).build();

    private final int maxColumns;

    ExtendedJson(int maxColumns) {
        this.maxColumns = maxColumns;
    }

    Document read(String json) {
        BsonDocument fields = parse(json);
        Document document = new Document(List.copyOf(fields.keySet()));
        int field = 0;
        for (BsonValue value : fields.values()) {
            set(document, field++, value);
        }
        return document;
    }

    /** Sets a field to the value of this JSON. The library reads and writes only whole documents. */
    void readValue(Document document, int field, String json) {
        set(document, field, requireNonNull(parse(WRAPPER_START + json + "}").get("v")));
    }

    private void set(Document document, int field, BsonValue value) {
        switch (value.getBsonType()) {
            case NULL, UNDEFINED -> {}
            case BOOLEAN -> document.set(field, Kind.BOOLEAN, value.asBoolean().getValue());
            case INT32 -> document.set(field, Kind.INT, value.asInt32().getValue());
            case INT64 -> document.set(field, Kind.LONG, value.asInt64().getValue());
            case DOUBLE -> document.set(field, Kind.DOUBLE, value.asDouble().getValue());
            case DECIMAL128 ->
                document.set(field, Kind.DECIMAL, decimal(value.asDecimal128().getValue()));
            case DATE_TIME ->
                document.set(
                        field,
                        Kind.TIMESTAMP,
                        Instant.ofEpochMilli(value.asDateTime().getValue()));
            case STRING -> document.set(field, Kind.TEXT, value.asString().getValue());
            case OBJECT_ID ->
                document.set(field, Kind.TEXT, value.asObjectId().getValue().toHexString());
            case BINARY -> {
                BsonBinary binary = value.asBinary();
                document.set(
                        field,
                        isUuid(binary) ? Kind.TEXT : Kind.BINARY,
                        isUuid(binary) ? binary.asUuid().toString() : binary.getData());
            }
            default -> {
                String json = new BsonDocument("v", value).toJson(relaxed);
                document.set(field, Kind.JSON, json.substring(WRAPPER_START.length(), json.length() - 1));
            }
        }
    }

    private static Object decimal(Decimal128 number) {
        // The library refuses to make a BigDecimal of a negative zero, but not to print one.
        return number.isFinite() ? new BigDecimal(number.toString()) : (Object) number.doubleValue();
    }

    private static boolean isUuid(BsonBinary binary) {
        return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                && binary.getData().length == 2 * Long.BYTES;
    }

    private BsonDocument parse(String json) {
        try (JsonReader reader = new BoundedReader(json)) {
            return codec.decode(reader, DecoderContext.builder().build());
        } catch (DecodeException e) {
            throw e;
        } catch (RuntimeException e) {
            // The library's text quotes the document.
            throw new DecodeException("MongoDB's document is not Extended JSON");
        }
    }

    /** The library's codec calls itself for each level of a document, and has no limits. */
    private final class BoundedReader extends JsonReader {
        private int depth;
        private int columns;

        BoundedReader(String json) {
            super(json);
        }

        @Override
        public String readName() {
            if (depth == 1 && ++columns > maxColumns) {
                throw Limits.tooManyColumns(maxColumns);
            }
            return super.readName();
        }

        @Override
        public void readStartDocument() {
            descend();
            super.readStartDocument();
        }

        @Override
        public void readStartArray() {
            descend();
            super.readStartArray();
        }

        @Override
        public void readEndDocument() {
            depth--;
            super.readEndDocument();
        }

        @Override
        public void readEndArray() {
            depth--;
            super.readEndArray();
        }

        private void descend() {
            if (++depth > Limits.MAX_NESTING) {
                throw new DecodeException("the values are nested deeper than the limit of " + Limits.MAX_NESTING);
            }
        }
    }
}
