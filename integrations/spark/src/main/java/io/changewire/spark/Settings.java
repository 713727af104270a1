package io.changewire.spark;

import io.changewire.Option;
import io.changewire.sql.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** The options among a session's settings, and the places where a secret one may stand. */
final class Settings {
    static final String PREFIX = "spark.changewire.";

    // Spark's default spark.redaction.regex hides a setting whose name has the word "secret". But each job carries
    // the settings that start with "spark", and the event log hides only those that the application started with.
    private static final String SUBMITTED_SECRET = PREFIX + "secret.";
    private static final String SESSION_SECRET = "changewire.secret.";

    private Settings() {}

    /** The session's options, by their keys. It refuses a secret of the declared ones that Spark can show. */
    static Map<String, String> of(SparkSession session, List<Option<?>> declared) {
        Map<String, String> options = startingWith(PREFIX, session);
        options.keySet().removeIf(key -> (PREFIX + key).startsWith(SUBMITTED_SECRET));
        refuseSecrets(options, declared, "its other settings");
        startingWith(SUBMITTED_SECRET, session).forEach((key, value) -> {
            if (!session.sparkContext().conf().contains(SUBMITTED_SECRET + key)) {
                throw exposed(key, "in its event log a spark.* setting that was added after the start");
            }
            options.put(key, value);
        });
        options.putAll(startingWith(SESSION_SECRET, session));
        return options;
    }

    /** Throws if one of the values, which stand in this place, is a secret. */
    static void refuseSecrets(Map<String, String> values, List<Option<?>> declared, String place) {
        Secrets.firstIn(values, declared).ifPresent(key -> {
            throw exposed(key, place);
        });
    }

    private static IllegalArgumentException exposed(String key, String place) {
        return new IllegalArgumentException("Option " + key + " is secret, and Spark can show " + place
                + "; submit it as " + SUBMITTED_SECRET + key + ", or set " + SESSION_SECRET + key + " in the session");
    }

    private static Map<String, String> startingWith(String prefix, SparkSession session) {
        Map<String, String> options = new HashMap<>();
        // Not SQLConf.get(), which inside a view holds only Spark's own settings.
        for (var setting : Seqs.toList(session.conf().getAll().toIndexedSeq())) {
            if (setting._1().startsWith(prefix)) {
                options.put(setting._1().substring(prefix.length()), setting._2());
            }
        }
        return options;
    }
}
