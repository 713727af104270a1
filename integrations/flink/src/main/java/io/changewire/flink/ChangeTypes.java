package io.changewire.flink;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowKey;
import io.changewire.flink.state.StoredType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInfoFactory;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;

/** Flink's types for events and keys. They shuffle and checkpoint in Changewire's versioned stored form, without Kryo. */
public final class ChangeTypes {
    public static final TypeInformation<ChangeEvent> EVENT = new StoredType<>(ChangeEvent.class);

    public static final TypeInformation<RowChange> ROW_CHANGE = new StoredType<>(RowChange.class);

    /** Stores {@link RowKey#canonical()}, since RocksDB and batch sorting compare keys by their bytes. */
    public static final TypeInformation<RowKey> KEY = new StoredType<>(RowKey.class);

    private ChangeTypes() {}

    /**
     * Makes Flink choose these types wherever it meets an event's class or {@link RowKey}. The schemas call this; call
     * it yourself in a job that gets its events another way.
     */
    public static synchronized void register() {
        Stream.concat(Stream.of(ChangeEvent.class, RowKey.class), Stream.of(ChangeEvent.class.getPermittedSubclasses()))
                .filter(type -> TypeExtractor.getTypeInfoFactory(type) == null)
                .forEach(type -> TypeExtractor.registerFactory(type, Factory.class));
    }

    /** Public only so that Flink can make one. */
    public static final class Factory extends TypeInfoFactory<Object> {
        @Override
        @SuppressWarnings("unchecked") // Flink asks only about the classes that were registered.
        public TypeInformation<Object> createTypeInfo(Type type, Map<String, TypeInformation<?>> parameters) {
            return new StoredType<>((Class<Object>) type);
        }
    }
}
