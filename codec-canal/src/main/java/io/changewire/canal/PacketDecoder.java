package io.changewire.canal;

import com.alibaba.otter.canal.protocol.CanalPacket;
import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.spi.Cells;
import io.changewire.spi.MessageDecoder;
import java.util.ArrayList;
import java.util.List;

/** Opens a message: a {@code Packet} holding {@code Messages} holding entries, or one bare {@code Entry}. */
final class PacketDecoder implements MessageDecoder {
    private static final long NO_BODY = Cells.ABSENT;

    private final Catalog catalog;
    private final EntryReader entries;

    PacketDecoder(Options options) {
        catalog = new Catalog(options);
        entries = new EntryReader(catalog, options);
    }

    @Override
    public List<ChangeEvent> decode(WireMessage given) {
        // A span cannot point beyond the first gigabyte of an array.
        WireMessage message = given.end() > Cells.MAX_BYTES ? WireMessage.of(given.toByteArray()) : given;
        ProtoReader in = new ProtoReader();
        try {
            return read(message, in);
        } catch (DecodeException e) {
            throw e.at(in.position() - message.offset());
        } finally {
            catalog.trim();
        }
    }

    /** The first field of a kind that only one of the two has tells a packet from an entry. */
    private List<ChangeEvent> read(WireMessage message, ProtoReader in) {
        long type = 0;
        long compression = 0;
        boolean hasVersion = false;
        long body = NO_BODY;
        in.open(message, message.offset(), message.end());
        while (in.hasMore()) {
            int tag = in.tag();
            switch (tag) {
                case Tags.ENTRY_HEADER, Tags.ENTRY_STORE_VALUE -> {
                    if (type == 0) {
                        return readBareEntry(message, in);
                    }
                    in.skip(tag);
                }
                case Tags.PACKET_TYPE -> type = in.number();
                case Tags.PACKET_COMPRESSION -> compression = in.number();
                case Tags.PACKET_BODY -> body = in.span();
                default -> {
                    hasVersion |= tag == Tags.PACKET_VERSION;
                    in.skip(tag);
                }
            }
        }
        checkPacket(in, type, compression);
        if (body != NO_BODY) {
            return readMessages(message, in, body);
        }
        // Only the branch that writes a version can send a packet without entries.
        if (!hasVersion) {
            throw in.failure("the packet is truncated: it has no body");
        }
        return List.of();
    }

    private static void checkPacket(ProtoReader in, long type, long compression) {
        if (type == 0) {
            throw in.failure(
                    "the message is truncated, or is neither a Canal packet nor an entry: it has no type and no header");
        }
        if (type != CanalPacket.PacketType.MESSAGES_VALUE) {
            throw in.failure("the packet is not of type MESSAGES, so it carries no changes")
                    .advise("its type is " + type);
        }
        if (compression != 0 && compression != CanalPacket.Compression.NONE_VALUE) {
            throw in.failure("the packet is marked as compressed, which Canal never sends and its own client refuses")
                    .advise("compress in the queue's producer instead");
        }
    }

    private List<ChangeEvent> readBareEntry(WireMessage message, ProtoReader in) {
        List<ChangeEvent> events = new ArrayList<>();
        in.open(message, message.offset(), message.end());
        entries.startMessage();
        entries.readBare(message, in, events);
        return events;
    }

    private List<ChangeEvent> readMessages(WireMessage message, ProtoReader in, long body) {
        // An entry takes a few hundred bytes.
        List<ChangeEvent> events = new ArrayList<>(Math.min(Cells.length(body) / 400, 256) + 2);
        in.open(message, body);
        entries.startMessage();
        boolean hasEntries = false;
        boolean hasStrayFields = false;
        while (in.hasMore()) {
            int tag = in.tag();
            if (tag == Tags.MESSAGES_ENTRY) {
                hasEntries = true;
                entries.read(message, in, in.enter(), events);
            } else {
                hasStrayFields |= tag != Tags.MESSAGES_BATCH_ID;
                in.skip(tag);
            }
        }
        if (hasStrayFields && !hasEntries) {
            throw in.failure("the packet is damaged: its body has unknown fields and no entries");
        }
        return events;
    }
}
