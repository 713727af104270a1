package io.changewire.canal;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalPacket;
import com.alibaba.otter.canal.protocol.Message;
import com.google.protobuf.ByteString;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import java.util.List;
import java.util.Map;

/**
 * Decodes the {@link Message} that Canal's TCP client returns, raw or parsed, into the events that the same entries
 * would give from a queue. Safe to share between threads.
 *
 * <pre>{@code
 * CanalMessageAdapter adapter = CanalMessageAdapter.create(Map.of("time-zone", "Asia/Shanghai"));
 * Message batch = connector.getWithoutAck(1000);
 * adapter.decode(batch).forEach(this::apply);
 * connector.ack(batch.getId());
 * }</pre>
 *
 * <p>This is the only class that needs {@code canal.protocol}, which the TCP client brings.
 */
public final class CanalMessageAdapter {
    private final ChangeDecoder decoder;

    private CanalMessageAdapter(ChangeDecoder decoder) {
        this.decoder = decoder;
    }

    public static CanalMessageAdapter create() {
        return create(Map.of());
    }

    /** An adapter with the options of format {@code canal-protobuf}. */
    public static CanalMessageAdapter create(Map<String, String> options) {
        return new CanalMessageAdapter(
                Codecs.decoder(CanalProtobufProvider.FORMAT, options, CanalMessageAdapter.class.getClassLoader()));
    }

    /**
     * The events of all of the batch's entries; none for the empty batch that an idle server returns.
     *
     * @throws DecodeException if any entry is bad
     */
    public List<ChangeEvent> decode(Message batch) {
        // The flag that says which list is live can be stale, as after addEntry, so look at the lists themselves.
        List<ByteString> raw = batch.getRawEntries();
        List<CanalEntry.Entry> parsed = batch.getEntries();
        boolean useRaw = !raw.isEmpty() && (batch.isRaw() || parsed.isEmpty());
        List<ByteString> entries = useRaw
                ? raw
                : parsed.stream().map(CanalEntry.Entry::toByteString).toList();
        ProtoWriter packet = new ProtoWriter();
        packet.number(Tags.PACKET_TYPE, CanalPacket.PacketType.MESSAGES_VALUE);
        int body = packet.begin(Tags.PACKET_BODY);
        entries.forEach(entry -> packet.bytes(Tags.MESSAGES_ENTRY, entry));
        packet.end(body);
        return decoder.decode(packet.view());
    }

    @Override
    public String toString() {
        return "CanalMessageAdapter[" + decoder + "]";
    }
}
