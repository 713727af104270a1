package io.changewire.canal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.google.protobuf.CodedInputStream;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.testing.TestData;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagingTest {
    @Test
    void decodingBytesNeedsNoneOfCanalsClasses() throws Exception {
        URL[] runtime = Stream.of(Codecs.class, CanalProtobufProvider.class, CodedInputStream.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        byte[] message = TestData.messages(TestData.capture("basic", "canal-protobuf.frames"))
                .get(0);

        try (URLClassLoader loader = new URLClassLoader(runtime, ClassLoader.getPlatformClassLoader())) {
            Object decoder = loader.loadClass(Codecs.class.getName())
                    .getMethod("decoder", String.class, Map.class, ClassLoader.class)
                    .invoke(null, "auto", Map.of(), loader);
            Object events = loader.loadClass(ChangeDecoder.class.getName())
                    .getMethod("decode", byte[].class)
                    .invoke(decoder, message);

            assertThatThrownBy(() -> loader.loadClass(CanalEntry.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            assertThat(events)
                    .hasToString(Codecs.decoder(Entries.FORMAT).decode(message).toString());
        }
    }
}
