package io.changewire.flink.state;

import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import java.io.IOException;
import java.io.Serial;
import java.util.List;
import java.util.Map;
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

    private static final List<Object> PLACEHOLDERS = List.of(
            Heartbeat.builder().build(),
            RowChange.insert(RowImage.builder(RowSchema.builder(TableId.UNKNOWN).build())
                            .build())
                    .build(),
            SchemaChange.builder(SchemaChange.Type.OTHER, TableId.UNKNOWN, "").build(),
            Truncate.builder(TableId.UNKNOWN, "").build(),
            Statement.builder(TableId.UNKNOWN, "").build(),
            TransactionMark.builder(TransactionMark.Type.BEGIN, "").build(),
            RowKey.of(Map.of()));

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
        EventSerializer.copy(in, out);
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

    /** Flink wants an instance only to reuse it, which never happens, but its Either refuses null. */
    @Override
    public T createInstance() {
        return PLACEHOLDERS.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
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
