package io.changewire.cli.export;

import java.nio.file.Path;
import java.util.Map;

/**
 * What the user asked of an export.
 *
 * @param isOfTopic whether the input has partitions and offsets
 * @param follows whether the input has no end, so that Ctrl-C is the way to finish
 * @param options all that were given, the decoder's too
 */
public record Settings(
        Path folder,
        FileType type,
        boolean latest,
        boolean isOfTopic,
        boolean follows,
        boolean beforeImages,
        boolean sourceFacts,
        Map<String, String> options) {}
