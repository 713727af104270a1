package io.changewire.spark;

import io.changewire.ColumnType;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes records, such as the steps of codec-tables, from a task to its driver as bytes. Those records are not
 * serializable, and Kryo, which a job may have chosen, cannot read any record.
 */
final class Parcels {
    private Parcels() {}

    static byte[] pack(Record value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new Packer(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Only for bytes that this job's own tasks packed. */
    static <T extends Record> T unpack(byte[] bytes, Class<T> type) {
        try (ObjectInputStream in = new Unpacker(bytes)) {
            return type.cast(in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("Cannot read a task's result", e);
        }
    }

    private record Parts(Class<?> type, List<Object> components) implements Serializable {}

    /** A type, as the one column of a stored event. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record StoredType(byte[] event) implements Serializable {}

    private static final class Packer extends ObjectOutputStream {
        Packer(ByteArrayOutputStream bytes) throws IOException {
            super(bytes);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (value instanceof ColumnType type) {
                RowSchema schema =
                        RowSchema.builder(TableId.UNKNOWN).column("c", type).build();
                return new StoredType(EventSerializer.toBytes(
                        RowChange.insert(RowImage.builder(schema).build()).build()));
            }
            if (!(value instanceof Record) || value instanceof Serializable) {
                return value;
            }
            List<Object> components = new ArrayList<>();
            try {
                for (RecordComponent component : value.getClass().getRecordComponents()) {
                    components.add(component.getAccessor().invoke(value));
                }
            } catch (ReflectiveOperationException e) {
                throw (IOException)
                        new NotSerializableException(value.getClass().getName()).initCause(e);
            }
            return new Parts(value.getClass(), components);
        }
    }

    private static final class Unpacker extends ObjectInputStream {
        Unpacker(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object value) throws IOException {
            if (value instanceof StoredType type) {
                return ((RowChange) EventSerializer.fromBytes(type.event))
                        .schema()
                        .column(0)
                        .type();
            }
            if (!(value instanceof Parts parts)) {
                return value;
            }
            try {
                return parts.type
                        .getDeclaredConstructor(Stream.of(parts.type.getRecordComponents())
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new))
                        .newInstance(parts.components.toArray());
            } catch (ReflectiveOperationException e) {
                throw (IOException) new InvalidObjectException(parts.type.getName()).initCause(e);
            }
        }
    }
}
