package io.changewire.cli;

import io.changewire.Codecs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that say what to read, and how. */
final class InputFlags {
    @Option(names = "--format", paramLabel = "F", description = "The messages' format. Default: recognise each.")
    String format = Codecs.AUTO;

    @Option(
            names = {"-o", "--option"},
            paramLabel = "key=value",
            description = "An option of the format, such as time-zone or include-tables.")
    Map<String, String> options = new LinkedHashMap<>();

    @Option(
            names = "--framing",
            paramLabel = "NAME",
            description = "How a file holds its messages: lines, frames, json or whole. Default: recognise it.")
    @Nullable
    String framing;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files to read, in order. They can be compressed with gzip; - is standard input.")
    List<String> files = new ArrayList<>();
}
