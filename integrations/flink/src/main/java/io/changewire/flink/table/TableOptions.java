package io.changewire.flink.table;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecoderSpec;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.Providers;
import io.changewire.flink.task.EventSettings;
import io.changewire.flink.task.Skips;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.framing.Framings;
import io.changewire.internal.hiding.HiddenColumns;
import io.changewire.internal.option.OptionKeys;
import io.changewire.internal.option.OptionRoutes;
import io.changewire.sql.ChangelogGuard;
import io.changewire.sql.DeclaredColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * A table's {@code changewire.*} options. One table can be read and written, so each side takes the keys that it
 * declares.
 *
 * <p>Nothing is checked until it is used: Flink prints all of a table's options with an error from a format's factory.
 */
final class TableOptions {
    static final Option<String> FORMAT = Option.text(
            "format",
            "The messages' format, such as canal-protobuf. Reading recognises it if not told; writing needs it.");
    static final Option<Mode> CHANGELOG_MODE = Option.choice(
            "changelog-mode",
            Mode.class,
            "How changes become rows. A source with a primary key must choose; otherwise it is all.");
    static final Option<Boolean> IGNORE_MISSING_BEFORE = Option.flag(
                    "ignore-missing-before", "Whether to go on without a retraction whose before-image is unknown.")
            .withDefault("false");
    static final Option<Boolean> IGNORE_FILE_ORDER = Option.flag(
                    "ignore-file-order", "Whether to go on after an update or a delete in one of several files.")
            .withDefault("false");
    static final Option<String> FRAMING = Option.text(
            "framing",
            "How a file's messages are laid out: lines, frames, json or whole. By default its first bytes tell.");
    static final Option<String> DATABASE_NAME =
            Option.text("database-name", "The database that written messages name; by default the Flink table's.");
    static final Option<String> TABLE_NAME =
            Option.text("table-name", "The table that written messages name; by default the Flink table's.");
    static final Option<Boolean> CANAL_SPELLING = Option.flag(
                    "canal-spelling",
                    "Whether canal-json is written with Canal's spelling of BYTES and TIMESTAMP_LTZ, which Flink's own format misreads.")
            .withDefault("false");

    static final List<Option<?>> OWN = Stream.<List<Option<?>>>of(
                    List.of(FORMAT, CHANGELOG_MODE, DeclaredColumns.MISSING_COLUMNS, Skips.ON_ERROR),
                    ChangelogGuard.ENGINE_OPTIONS,
                    List.of(
                            IGNORE_MISSING_BEFORE,
                            IGNORE_FILE_ORDER,
                            FRAMING,
                            DATABASE_NAME,
                            TABLE_NAME,
                            CANAL_SPELLING))
            .flatMap(List::stream)
            .toList();

    // Flink takes any key under these. It masks the value of a key that holds the word "secret".
    static final List<String> OPEN_PREFIXES = List.of("option", "secret");

    private static final String HASH_KEY = HiddenColumns.KEY.key();

    private final Map<String, String> given = new TreeMap<>();
    private final Map<String, String> ofConnector;
    private final boolean showsHashKey;
    private final List<String> primaryKey;
    private final ObjectIdentifier identifier;
    private final ClassLoader loader;

    TableOptions(DynamicTableFactory.Context context, ReadableConfig options) {
        options.toMap().forEach((key, value) -> given.put(withoutOpenPrefix(key), value));
        showsHashKey = given.containsKey(HASH_KEY) && !options.toMap().containsKey("secret." + HASH_KEY);
        ofConnector = context.getCatalogTable().getOptions();
        primaryKey = context.getCatalogTable()
                .getResolvedSchema()
                .getPrimaryKey()
                .map(UniqueConstraint::getColumns)
                .orElse(List.of());
        identifier = context.getObjectIdentifier();
        loader = context.getClassLoader();
    }

    private static String withoutOpenPrefix(String key) {
        int dot = key.indexOf('.');
        return dot > 0 && OPEN_PREFIXES.contains(key.substring(0, dot)) ? key.substring(dot + 1) : key;
    }

    Mode mode() {
        return CHANGELOG_MODE.valueIn(given).orElse(Mode.ALL);
    }

    ReadSettings forReading() {
        if (showsHashKey) {
            throw new ValidationException("Option hash-key is secret, and Flink prints it with errors under this name;"
                    + " write changewire.secret.hash-key, whose value Flink masks");
        }
        String format = FORMAT.valueIn(given).orElse(Codecs.AUTO);
        Providers providers = Codecs.providers(loader);
        Map<String, String> ofDecoder =
                OptionKeys.declaredBy(checkedRoutes(providers, format).decoder(), given);
        FlatOptions.refuseTombstones(ofDecoder, "a format of Flink SQL", "read the topic with KafkaChangeEventSchema");
        Optional<String> framing = FRAMING.valueIn(given);
        framing.ifPresent(id -> Framings.named(providers, id));
        return new ReadSettings(
                new EventSettings(DecoderSpec.of(format, ofDecoder, loader), Skips.OnError.in(given)),
                chosenMode(),
                primaryKey,
                DeclaredColumns.MISSING_COLUMNS.valueIn(given).orElseThrow(),
                IGNORE_MISSING_BEFORE.valueIn(given).orElseThrow(),
                guardOptions(),
                framing.orElse(null),
                IGNORE_FILE_ORDER.valueIn(given).orElseThrow() ? null : ofConnector.get("path"));
    }

    private Map<String, String> guardOptions() {
        Map<String, String> options = OptionKeys.declaredBy(ChangelogGuard.ENGINE_OPTIONS, given);
        options.putAll(OptionKeys.declaredBy(List.of(Options.INCLUDE_TABLES, Options.EXCLUDE_TABLES), given));
        ChangelogGuard.ENGINE_OPTIONS.forEach(option -> option.valueIn(options));
        return options;
    }

    WriteSettings forWriting() {
        String format = FORMAT.valueIn(given)
                .orElseThrow(() -> new ValidationException("To write, set the option changewire.format"));
        Providers providers = Codecs.providers(loader);
        Map<String, String> ofEncoder = OptionKeys.declaredBy(providers.encoderOptions(format), given);
        checkedRoutes(providers, format);
        FlinkFormats.addEncoderDefaults(format, ofEncoder);
        if (!Codecs.encoder(format, ofEncoder, loader).supports(ChangeEvent.Kind.ROW)) {
            throw new ValidationException("Format " + format + " has no place for rows");
        }
        return new WriteSettings(
                format,
                ofEncoder,
                checkedMode(),
                DATABASE_NAME.valueIn(given).orElse(identifier.getDatabaseName()),
                TABLE_NAME.valueIn(given).orElse(identifier.getObjectName()),
                primaryKey,
                scattersRows(),
                format.equals(FlinkFormats.CANAL)
                        && !CANAL_SPELLING.valueIn(given).orElseThrow());
    }

    /** Whether the connector is Kafka's, and is left to send the messages of one row to different partitions. */
    private boolean scattersRows() {
        return "kafka".equals(ofConnector.get("connector"))
                && !ofConnector.containsKey("key.fields")
                && Set.of("default", "round-robin").contains(ofConnector.getOrDefault("sink.partitioner", "default"));
    }

    /** With a primary key each mode is silently wrong for some jobs, so a source has no default. */
    private Mode chosenMode() {
        if (!primaryKey.isEmpty() && CHANGELOG_MODE.valueIn(given).isEmpty()) {
            throw new ValidationException("Table " + identifier.asSummaryString() + " has a PRIMARY KEY, so set"
                    + " changewire.changelog-mode. changelog-mode=all gives what Flink's own formats give:"
                    + " it can start in the middle of a stream, needs whole before-images, and counts a redelivered"
                    + " message twice. changelog-mode=upsert bears redelivery and needs no"
                    + " before-image, but Flink drops the delete of a key that the job has not seen, so it must read"
                    + " from the table's first row. To restore a savepoint of a job that ran without this option,"
                    + " choose upsert.");
        }
        return checkedMode();
    }

    private Mode checkedMode() {
        if (mode() == Mode.UPSERT && primaryKey.isEmpty()) {
            throw new ValidationException("changelog-mode=upsert needs a PRIMARY KEY on the table");
        }
        return mode();
    }

    private OptionRoutes checkedRoutes(Providers providers, String format) {
        OptionRoutes routes = OptionRoutes.of(providers, format);
        List<List<Option<?>>> declared = List.of(OWN, routes.decoder(), routes.encoder());
        given.keySet().stream()
                .filter(key -> declared.stream()
                        .flatMap(List::stream)
                        .noneMatch(it -> it.key().equals(key)))
                .forEach(FlinkFormats::refuseOption);
        OptionKeys.requireKnown(given, "", "format " + format, declared);
        return routes;
    }
}
