package io.changewire.spark;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Keeps a secret that was written into a call out of the parsed plan. Later plans hold only a {@link MessageFunction},
 * which prints no options, but that one is made before any extension runs, so only Spark's own redaction reaches it.
 */
final class SecretRedaction {
    private static final String SETTING = "spark.sql.redaction.string.regex";

    private SecretRedaction() {}

    /** Adds to the session's pattern the rest of any line of a plan in which a map has one of these keys. */
    static synchronized void hide(List<String> keys) {
        SQLConf session = SparkSession.active().sessionState().conf();
        for (String key : keys) {
            // It matches by the key, since settings are shown too. A plan puts a comma or a bracket after a map's key.
            String hider = "(?<=" + Pattern.quote(key) + ")[,\\]].*";
            var current = session.stringRedactionPattern();
            if (current.isEmpty()) {
                session.setConfString(SETTING, hider);
            } else if (!current.get().regex().contains(hider)) {
                session.setConfString(SETTING, hider + "|" + current.get().regex());
            }
        }
    }
}
