package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Codecs;
import io.changewire.Providers;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theManualNamesEveryFormatAndEveryOption() throws IOException {
        StringBuilder manual = new StringBuilder();
        try (Stream<Path> pages = Files.list(TestData.root().resolve("docs"))) {
            for (Path page :
                    pages.filter(file -> TestData.name(file).endsWith(".md")).toList()) {
                manual.append(Files.readString(page));
            }
        }
        Providers providers = Codecs.providers();
        List<String> names = new ArrayList<>(Codecs.formats());
        providers.decoderOptions(Codecs.AUTO).forEach(option -> names.add(option.key()));
        providers.encoders().forEach(encoder -> encoder.options().forEach(option -> names.add(option.key())));

        assertThat(names)
                .filteredOn(name -> manual.indexOf("`" + name + "`") < 0)
                .isEmpty();
    }
}
