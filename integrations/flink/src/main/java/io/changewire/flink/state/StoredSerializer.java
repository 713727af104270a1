package io.changewire.flink;

import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.RowKey;
import java.io.IOException;
import java.io.Serial;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Stores values as {@link EventSerializer} does. Each starts with its version.
 *
 * @param <T> a class of event, or {@link RowKey}
 */
final class StoredSerializer<T> extends TypeSerializer<T> {
    @Serial
    private static final long serialVersionUID = 1;

    private final Class<T> type;

    StoredSerializer(Class<T> type) {
        this.type = type;
    }

    @Override
    public void serialize(T value, DataOutputView out) throws IOException {
        if (value instanceof RowKey key) {
            EventSerializer.writeKey(key.canonical(), out);
        } else {
            EventSerializer.write((ChangeEvent) value, out);
        }
    }

    @Override
    public T deserialize(DataInputView in) throws IOException {
        return type.cast(type == RowKey.class ? EventSerializer.readKey(in) : EventSerializer.read(in));
    }

    @Override
    public T deserialize(T reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public T copy(T value) {
        return value;
    }

    @Override
    public T copy(T value, T reuse) {
        return value;
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return this;
    }

    /** Flink wants an instance only to reuse it, and immutable values are never reused. */
    @Override
    public @Nullable T createInstance() {
        return null;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        return new StoredSerializerSnapshot<>(type);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredSerializer<?> that && type == that.type;
    }

    @Override
    public int hashCode() {
        return type.getName().hashCode();
    }
}
