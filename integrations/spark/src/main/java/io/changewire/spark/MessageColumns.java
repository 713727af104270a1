package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.WireMessage;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The expressions for a message's parts. The first argument is the value, or a struct with the fields of Spark's Kafka
 * source: {@code value} and any of {@code key}, {@code topic} and {@code headers}.
 */
final class MessageColumns {
    static final DataType HEADERS =
            new ArrayType(new StructType().add("key", DataTypes.StringType).add("value", DataTypes.BinaryType), true);

    private final Expression message;
    private final @Nullable Expression key;
    private final Function<String, IllegalArgumentException> misuse;

    MessageColumns(Expression message, @Nullable Expression key, Function<String, IllegalArgumentException> misuse) {
        this.message = message;
        this.key = key;
        this.misuse = misuse;
    }

    /** The message that the four expressions' values make. */
    static WireMessage toMessage(
            byte @Nullable [] value, byte @Nullable [] key, byte @Nullable [] topic, @Nullable ArrayData headers) {
        WireMessage message = WireMessage.of(value);
        if (key != null) {
            message = message.withKey(key);
        }
        if (topic != null) {
            message = message.withTopic(new String(topic, UTF_8));
        }
        for (int i = 0; headers != null && i < headers.numElements(); i++) {
            InternalRow header = headers.isNullAt(i) ? null : headers.getStruct(i, 2);
            if (header != null && !header.isNullAt(0) && !header.isNullAt(1)) {
                message = message.withHeader(header.getUTF8String(0).toString(), header.getBinary(1));
            }
        }
        return message;
    }

    Expression value() {
        Expression value = message.dataType() instanceof StructType ? field("value") : message;
        if (value == null) {
            throw misuse.apply("the struct has no field named value");
        }
        return bytes(value, "value");
    }

    Expression key() {
        return bytes(key != null ? key : field("key"), "key");
    }

    boolean hasKey() {
        return key != null || field("key") != null;
    }

    Expression topic() {
        return bytes(field("topic"), "topic");
    }

    Expression headers() {
        Expression headers = field("headers");
        if (headers == null) {
            return new Literal(null, HEADERS);
        }
        if (!DataType.equalsStructurally(headers.dataType(), HEADERS, /* ignoreNullability= */ true)) {
            throw misuse.apply("the headers must be of type " + HEADERS.sql());
        }
        return headers;
    }

    private @Nullable Expression field(String name) {
        if (message.dataType() instanceof StructType struct) {
            for (int i = 0; i < struct.length(); i++) {
                if (struct.apply(i).name().equalsIgnoreCase(name)) {
                    return new GetStructField(message, i, Option.empty());
                }
            }
        }
        return null;
    }

    private Expression bytes(@Nullable Expression part, String name) {
        if (part == null) {
            return new Literal(null, DataTypes.BinaryType);
        }
        DataType type = part.dataType();
        if (type.equals(DataTypes.BinaryType)) {
            return part;
        }
        if (type instanceof StringType || type.equals(DataTypes.NullType)) {
            return new Cast(part, DataTypes.BinaryType, Option.empty());
        }
        throw misuse.apply("the " + name + " must be BINARY or STRING, not " + type.sql());
    }
}
