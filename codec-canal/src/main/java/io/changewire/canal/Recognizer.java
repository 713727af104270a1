package io.changewire.canal;

import com.alibaba.otter.canal.protocol.CanalPacket;
import io.changewire.WireMessage;

/** Tells Canal's protobuf from other bytes by how it starts, so that a message cut short is still recognised. */
final class Recognizer {
    private Recognizer() {}

    static boolean isCanal(WireMessage message) {
        // No field has number 0, and the library's way of saying so is slow. Confluent's framing starts with that.
        if (message.length() == 0 || (message.array()[message.offset()] & ~7) == 0) {
            return false;
        }
        // Format auto asks about each JSON message too, which is not worth a reader.
        if (message.array()[message.offset()] == '{') {
            return false;
        }
        ProtoReader in = new ProtoReader(message);
        int tag = in.tag();
        if (tag == Tags.ENTRY_HEADER) {
            return isHeader(in, in.enter());
        }
        boolean ofMessages = false;
        for (; tag != Tags.PACKET_BODY; tag = in.tag()) {
            if (tag != Tags.PACKET_MAGIC
                    && tag != Tags.PACKET_VERSION
                    && tag != Tags.PACKET_TYPE
                    && tag != Tags.PACKET_COMPRESSION) {
                return false;
            }
            ofMessages |= in.number() == CanalPacket.PacketType.MESSAGES_VALUE && tag == Tags.PACKET_TYPE;
            if (!in.isBefore(message.end())) {
                break;
            }
        }
        return ofMessages;
    }

    /** A header holds only a header's fields, and is followed by nothing or by the rest of an entry. */
    private static boolean isHeader(ProtoReader in, int end) {
        int fields = 0;
        for (; in.isBefore(end); fields++) {
            int tag = in.tag();
            if (!Tags.OF_HEADER.contains(tag)) {
                return false;
            }
            in.skip(tag);
        }
        in.leave(end);
        int next = in.tag();
        return fields > 0 && (next == Tags.ENTRY_TYPE || next == Tags.ENTRY_STORE_VALUE);
    }
}
