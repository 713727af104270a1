package io.changewire.flink.state;

import io.changewire.RowKey;
import java.io.Serial;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The type of a class that {@link StoredSerializer} can store.
 *
 * @param <T> a class of event, or {@link RowKey}
 */
public final class StoredType<T> extends TypeInformation<T> {
    @Serial
    private static final long serialVersionUID = 1;

    private final Class<T> type;

    public StoredType(Class<T> type) {
        this.type = type;
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return new StoredSerializer<>(type);
    }

    /** Flink 1.20 requires this, and Flink 2 does not have it. */
    @SuppressWarnings({"MissingOverride", "deprecation"})
    public TypeSerializer<T> createSerializer(ExecutionConfig config) {
        return new StoredSerializer<>(type);
    }

    @Override
    public Class<T> getTypeClass() {
        return type;
    }

    /** An event's hash differs between JVMs. */
    @Override
    public boolean isKeyType() {
        return type == RowKey.class;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof StoredType;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredType<?> that && type == that.type;
    }

    @Override
    public int hashCode() {
        return type.getName().hashCode();
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
