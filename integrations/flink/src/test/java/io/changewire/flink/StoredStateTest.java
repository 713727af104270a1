package io.changewire.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.RowKey;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.flink.state.StoredSerializerSnapshot;
import io.changewire.testkit.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.Either;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The serializers of {@link ChangeTypes}. */
class StoredStateTest {
    private static final RowChange CHANGE = TestTable.of("shop", "orders", "id bigint", "total decimal(10,2)")
            .withKey("id")
            .insert(7, "250.00");

    private static <T> TypeSerializer<T> serializer(TypeInformation<T> type) {
        return type.createSerializer(new SerializerConfigImpl());
    }

    private static <T> byte[] bytes(TypeInformation<T> type, T value) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        serializer(type).serialize(value, out);
        return out.getCopyOfBuffer();
    }

    private static <T> TypeSerializerSnapshot<T> snapshot(DataInputView in) throws IOException {
        return TypeSerializerSnapshot.readVersionedSnapshot(in, StoredStateTest.class.getClassLoader());
    }

    /** The fixture holds a snapshot and a value for each of the event, the row change and the key. */
    @Test
    void readsStateOfVersion1() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/state/version-1.bin")) {
            DataInputView in = new DataInputViewStreamWrapper(fixture);

            assertRestores(
                    in,
                    ChangeTypes.EVENT,
                    Truncate.builder(CHANGE.table(), "TRUNCATE orders").build());
            assertRestores(
                    in, ChangeTypes.ROW_CHANGE, RowChange.insert(CHANGE.row()).build());
            assertRestores(in, ChangeTypes.KEY, RowKey.of(Map.of("id", 7)));
        }
    }

    private static <T> void assertRestores(DataInputView in, TypeInformation<T> type, T expected) throws IOException {
        TypeSerializerSnapshot<T> old = snapshot(in);

        assertThat(serializer(type)
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(old)
                        .isIncompatible())
                .isFalse();
        assertThat(old.restoreSerializer().deserialize(in)).isEqualTo(expected);
    }

    @Test
    void refusesStateOfANewerRelease() throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        out.writeUTF(StoredSerializerSnapshot.class.getName());
        out.writeInt(EventSerializer.VERSION + 1);

        assertThatThrownBy(() -> snapshot(new DataInputDeserializer(out.getCopyOfBuffer())))
                .hasMessageContaining("newer Changewire");
    }

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"})
    void stateOfEventsCannotBecomeStateOfRowChanges() {
        TypeSerializerSnapshot events = serializer(ChangeTypes.EVENT).snapshotConfiguration();
        TypeSerializerSnapshot changes = serializer(ChangeTypes.ROW_CHANGE).snapshotConfiguration();

        assertThat(events.resolveSchemaCompatibility(changes).isCompatibleAsIs())
                .isTrue();
        assertThat(changes.resolveSchemaCompatibility(events).isIncompatible()).isTrue();
    }

    @Test
    void equalKeysHaveEqualBytes() throws IOException {
        assertThat(bytes(ChangeTypes.KEY, RowKey.of(Map.of("id", 7))))
                .isEqualTo(bytes(ChangeTypes.KEY, RowKey.of(Map.of("id", new BigDecimal("7.0")))))
                .isNotEqualTo(bytes(ChangeTypes.KEY, RowKey.of(Map.of("id", 70))));
    }

    @Test
    void copiesOneStoredValueAndNoMore() throws IOException {
        byte[] one = bytes(ChangeTypes.EVENT, CHANGE);
        DataInputDeserializer in = new DataInputDeserializer(Arrays.copyOf(one, one.length + 1));
        DataOutputSerializer out = new DataOutputSerializer(64);

        serializer(ChangeTypes.EVENT).copy(in, out);

        assertThat(EventSerializer.fromBytes(out.getCopyOfBuffer())).isEqualTo(CHANGE);
        assertThat(in.available()).isEqualTo(1);
    }

    /** With object reuse and in batch jobs, Flink's Either makes an instance of each side, and refuses null. */
    @Test
    void eventsReplaceABadMessageThatFlinkReuses() throws IOException {
        TypeInformation<Either<ChangeEvent, BadMessage>> type =
                new ChangeEventSchema("canal-json").withBadMessages().getProducedType();
        DataInputView in = new DataInputDeserializer(bytes(type, Either.Left(CHANGE)));

        assertThat(serializer(type)
                        .deserialize(Either.Right(new BadMessage()), in)
                        .left())
                .isEqualTo(CHANGE);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                RowChange.class,
                SchemaChange.class,
                Truncate.class,
                Statement.class,
                TransactionMark.class,
                Heartbeat.class,
                RowKey.class
            })
    void makesAnInstanceOfEachClass(Class<?> type) {
        ChangeTypes.register();

        assertThat(serializer(TypeInformation.of(type)).createInstance()).isInstanceOf(type);
    }
}
