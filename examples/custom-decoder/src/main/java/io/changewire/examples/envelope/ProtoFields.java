package io.changewire.examples.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.changewire.WireMessage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A proto3 message's fields by number. It stands in for a class that protoc would generate. */
record ProtoFields(UnknownFieldSet fields) {
    static ProtoFields of(WireMessage message) throws IOException {
        return new ProtoFields(UnknownFieldSet.parseFrom(message.toByteArray()));
    }

    long number(int field) {
        return last(fields.getField(field).getVarintList(), 0L);
    }

    String text(int field) throws IOException {
        ByteString bytes = last(fields.getField(field).getLengthDelimitedList(), ByteString.EMPTY);
        return UTF_8.newDecoder().decode(bytes.asReadOnlyByteBuffer()).toString();
    }

    Map<String, String> map(int field) throws IOException {
        Map<String, String> map = new LinkedHashMap<>();
        for (ByteString bytes : fields.getField(field).getLengthDelimitedList()) {
            ProtoFields entry = new ProtoFields(UnknownFieldSet.parseFrom(bytes));
            map.put(entry.text(1), entry.text(2));
        }
        return map;
    }

    private static <T> T last(List<T> values, T unset) {
        return values.isEmpty() ? unset : values.get(values.size() - 1);
    }
}
