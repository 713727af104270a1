package io.changewire.spark;

import io.changewire.Codecs;
import io.changewire.DecoderSpec;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.Providers;
import io.changewire.internal.option.OptionKeys;
import io.changewire.internal.table.TableFilter;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * The format and options of one call, checked on the driver.
 *
 * @param decoder the format, with the options that it declares
 * @param all those and the function's own options, secrets included
 */
record CallOptions(DecoderSpec decoder, Map<String, String> all) implements Serializable {
    /**
     * Adds the session's {@link Settings} to a call's options. They serve every call, so one that this
     * format does not declare is left out, and only one that no format declares is an error.
     *
     * @param own the function's options
     */
    static CallOptions of(String format, Map<String, String> given, List<Option<?>> own) {
        return of(SparkSession.active(), format, given, own);
    }

    static CallOptions of(SparkSession session, String format, Map<String, String> given, List<Option<?>> own) {
        Providers providers = Codecs.providers();
        List<Option<?>> ofDecoder = providers.decoderOptions(format);
        OptionKeys.requireKnown(given, "", "format " + format, List.of(ofDecoder, own));
        Settings.refuseSecrets(given, ofDecoder, "a query's text and plans");

        List<Option<?>> ofAnyDecoder = providers.decoderOptions(Codecs.AUTO);
        Map<String, String> ofSession = Settings.of(session, ofAnyDecoder);
        OptionKeys.requireKnown(ofSession, Settings.PREFIX, "any format", List.of(ofAnyDecoder, FromCdc.OPTIONS));
        Map<String, String> all = OptionKeys.declaredBy(ofDecoder, ofSession);
        all.putAll(OptionKeys.declaredBy(own, ofSession));
        all.putAll(given);
        own.forEach(option -> option.valueIn(all));
        return new CallOptions(DecoderSpec.of(format, OptionKeys.declaredBy(ofDecoder, all)), all);
    }

    /** The format alone: this goes into query plans and column names. */
    @Override
    public String toString() {
        return decoder.format();
    }

    /** The tables that {@code include-tables} and {@code exclude-tables} keep. */
    TableFilter tables() {
        return TableFilter.of(
                Options.INCLUDE_TABLES.valueIn(all).orElse(null),
                Options.EXCLUDE_TABLES.valueIn(all).orElse(null));
    }
}
