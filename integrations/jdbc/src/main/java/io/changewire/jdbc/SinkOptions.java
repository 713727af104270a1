package io.changewire.jdbc;

import io.changewire.Option;
import io.changewire.internal.option.OptionKeys;
import io.changewire.tables.Fold;
import io.changewire.tables.TargetRules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sink's options, checked. */
final class SinkOptions {
    static final int LONGEST_JOB = 255;

    static final Option<String> USER = Option.text("jdbc.user", "The user to log in as, if the URL names none.");
    static final Option<String> PASSWORD =
            Option.text("jdbc.password", "That user's password.").asSecret();
    static final Option<String> JOB = Option.of(
                    "job",
                    "a name of 1 to " + LONGEST_JOB + " characters",
                    SinkOptions::jobName,
                    "The name under which the target keeps the offsets. Sinks that run at the same time need different names.")
            .withDefault("default");
    static final Option<Destruction> TRUNCATE_AND_DROP = Option.choice(
                    "truncate-and-drop",
                    Destruction.class,
                    "Which tables a TRUNCATE or a DROP reaches: those that a sink created, any, or none.")
            .withDefault("own");
    static final Option<Boolean> ACCEPT_GAPS = Option.flag(
                    "accept-gaps",
                    "Whether to go on where the events do not tell a cell, which is then NULL, or name a row or a table that the copy lacks.")
            .withDefault("false");
    static final Option<Boolean> ACCEPT_UNTYPED = Option.flag(
                    "accept-untyped",
                    "Whether Debezium's columns without a type hold only plain numbers and text. The command sets it if you give `column-types`.")
            .withDefault("false");
    static final Option<Boolean> IGNORE_CASCADE = Option.flag(
                    TargetRules.IGNORE_CASCADE.key(),
                    "Whether to leave the rows that MySQL's foreign keys change to the target's own foreign keys, if it has any.")
            .withDefault("false");
    static final Option<Boolean> CONVERT_IN_TARGET = Option.flag(
                    "convert-in-target",
                    "Whether the target converts a column's values for a change of type whose results it may not share with the source.")
            .withDefault("false");
    static final Option<Integer> BATCH_SIZE = Option.number(
                    "batch-size", 1, 10_000_000, "The number of events after which a transaction is committed.")
            .withDefault("5000");
    static final Option<Integer> RETRY_SECONDS = Option.number(
                    "retry-seconds", 0, Integer.MAX_VALUE, "How long to keep trying while the database is away.")
            .withDefault("600");
    static final List<Option<?>> ALL = List.of(
            USER,
            PASSWORD,
            JOB,
            TableNames.OPTION,
            TRUNCATE_AND_DROP,
            ACCEPT_GAPS,
            ACCEPT_UNTYPED,
            IGNORE_CASCADE,
            CONVERT_IN_TARGET,
            BATCH_SIZE,
            RETRY_SECONDS);

    final @Nullable String user;
    final @Nullable String password;
    final String job;
    final TableNames tableNames;
    final Destruction destruction;
    final boolean acceptsGaps;
    final boolean acceptsUntyped;
    final Fold.OnCascade onCascade;
    final boolean convertsInTarget;
    final int batchSize;
    final Duration patience;

    /** @throws IllegalArgumentException for an unknown key or a bad value */
    SinkOptions(Map<String, String> given) {
        OptionKeys.requireKnown(given, "", "the JDBC sink", List.of(ALL));
        user = USER.valueIn(given).orElse(null);
        password = PASSWORD.valueIn(given).orElse(null);
        job = JOB.valueIn(given).orElseThrow();
        tableNames = TableNames.OPTION.valueIn(given).orElse(TableNames.UNCHANGED);
        destruction = TRUNCATE_AND_DROP.valueIn(given).orElseThrow();
        acceptsGaps = ACCEPT_GAPS.valueIn(given).orElseThrow();
        acceptsUntyped = ACCEPT_UNTYPED.valueIn(given).orElseThrow();
        onCascade = IGNORE_CASCADE.valueIn(given).orElseThrow() ? Fold.OnCascade.IGNORE : Fold.OnCascade.GIVE_STEPS;
        convertsInTarget = CONVERT_IN_TARGET.valueIn(given).orElseThrow();
        batchSize = BATCH_SIZE.valueIn(given).orElseThrow();
        patience = Duration.ofSeconds(RETRY_SECONDS.valueIn(given).orElseThrow());
    }

    private static String jobName(String text) {
        if (text.isEmpty() || text.length() > LONGEST_JOB) {
            throw new IllegalArgumentException();
        }
        return text;
    }

    enum Destruction {
        OWN,
        ANY,
        NONE
    }
}
