package io.changewire.cli.export;

import io.changewire.Option;
import io.changewire.internal.hiding.ColumnName;
import java.nio.file.Path;
import java.util.List;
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
        Map<String, String> options) {

    public static final Option<List<ColumnName>> TEXT_COLUMNS =
            ColumnName.option("text-columns", "The columns to write as text, which holds any value.");

    List<ColumnName> textColumns() {
        return TEXT_COLUMNS.valueIn(options).orElse(List.of());
    }
}
