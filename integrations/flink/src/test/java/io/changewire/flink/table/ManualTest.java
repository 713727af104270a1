package io.changewire.flink.table;

import io.changewire.testing.Manual;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theOptionTableShowsTheDeclarations() throws IOException {
        Manual.table("flink.md", "options", Manual.options("", TableOptions.OWN));
    }
}
