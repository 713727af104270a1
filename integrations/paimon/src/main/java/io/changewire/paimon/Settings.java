package io.changewire.paimon;

import io.changewire.Codecs;
import io.changewire.Option;
import io.changewire.flink.row.StoredColumns;
import io.changewire.flink.task.EventSettings;
import io.changewire.flink.task.Skips;
import io.changewire.flink.task.Task;
import io.changewire.sql.Secrets;
import io.changewire.tables.TargetRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The format's options, which are those of {@code --kafka_conf} that start with {@code changewire.}. */
record Settings(
        EventSettings events,
        TargetRules rules,
        StoredColumns columns,
        TableNames.Naming naming,
        boolean ignoresKeyOrder) {
    static final String PREFIX = ChangewireDataFormatFactory.IDENTIFIER + ".";

    private static final String SECRET_FILE = PREFIX + "secret-file.";

    private static final Option<String> FORMAT = Option.text(
                    "format", "The messages' format, such as canal-protobuf. By default it is recognised.")
            .withDefault(Codecs.AUTO);

    /** The format's own options. Any other is the decoder's. */
    static final List<Option<?>> OPTIONS = Stream.concat(
                    Stream.<Option<?>>of(
                            FORMAT,
                            TableNames.NAMING,
                            StoredColumns.TEXT_COLUMNS,
                            Skips.ON_ERROR,
                            Partitions.IGNORE_KEY_ORDER),
                    TargetRules.OPTIONS.stream())
            .toList();

    /** The options without their prefix. They are checked here, so that a mistake fails before the job is submitted. */
    static Map<String, String> optionsIn(Map<String, String> kafkaConf) {
        Map<String, String> options = new HashMap<>();
        Map<String, String> secrets = new HashMap<>();
        kafkaConf.forEach((key, value) -> {
            if (key.startsWith(SECRET_FILE)) {
                secrets.put(key.substring(SECRET_FILE.length()), read(value));
            } else if (key.startsWith(PREFIX)) {
                options.put(key.substring(PREFIX.length()), value);
            }
        });
        Secrets.firstIn(options, Codecs.providers(Task.current().loader()).decoderOptions(Codecs.AUTO))
                .ifPresent(key -> {
                    throw new IllegalArgumentException(
                            "Option " + key + " is secret, and Paimon logs its command line; put the"
                                    + " value in a file, and name that in " + SECRET_FILE + key);
                });
        options.putAll(secrets);
        of(options, Task.current());
        return options;
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException e) {
            // The name could be the secret itself, given by mistake.
            throw new IllegalArgumentException(
                    "An option " + SECRET_FILE + "* must name a file that the client can read as UTF-8");
        }
    }

    static Settings of(Map<String, String> options, Task task) {
        Map<String, String> ofEvents = new HashMap<>(options);
        OPTIONS.stream().filter(option -> !option.equals(Skips.ON_ERROR)).forEach(own -> ofEvents.remove(own.key()));
        return new Settings(
                EventSettings.of(FORMAT.valueIn(options).orElseThrow(), ofEvents, task.loader()),
                new TargetRules(options),
                new StoredColumns(options),
                TableNames.NAMING.valueIn(options).orElseThrow(),
                Partitions.IGNORE_KEY_ORDER.valueIn(options).orElseThrow());
    }
}
