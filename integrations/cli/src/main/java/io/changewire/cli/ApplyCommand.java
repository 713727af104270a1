package io.changewire.cli;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.Providers;
import io.changewire.cli.apply.Apply;
import io.changewire.cli.apply.NumberedFiles;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.input.Resumption;
import io.changewire.cli.pipeline.Pipeline;
import io.changewire.cli.terminal.Console;
import io.changewire.internal.option.OptionKeys;
import io.changewire.jdbc.JdbcSink;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code changewire apply}. */
@Command(
        name = "apply",
        description = "Keeps a copy of the tables in MySQL, MariaDB or PostgreSQL, and goes on where it stopped.",
        footer = {
            "  changewire apply --jdbc-url 'jdbc:postgresql://localhost/copy?user=me' orders.jsonl",
            "  changewire apply --jdbc-url 'jdbc:mariadb://localhost/copy?user=me' --plugin mariadb-java-client.jar \\",
            "      --bootstrap-server localhost:9092 --topic orders --follow",
            "",
            "Put the password in the environment variable " + ApplyCommand.PASSWORD_VARIABLE
                    + ", or as jdbc.password in",
            "the --options-file. The other options are jdbc.user, job, table-names, truncate-and-drop,",
            "accept-gaps, accept-untyped, ignore-cascade, convert-in-target, batch-size and retry-seconds."
        })
final class ApplyCommand extends ReadingCommand {
    static final String PASSWORD_VARIABLE = "CHANGEWIRE_JDBC_PASSWORD";

    @Option(
            names = "--jdbc-url",
            paramLabel = "URL",
            required = true,
            order = 1,
            description = "The target. PostgreSQL's driver is included; give MySQL's or MariaDB's with --plugin.")
    private String url = "";

    private @Nullable Apply apply;

    ApplyCommand(Console console) {
        super(console);
    }

    @Override
    void run(Providers providers, Map<String, String> options) {
        Map<String, String> forDecoder = forDecoder(providers, options, JdbcSink.options());
        Map<String, String> forSink = OptionKeys.declaredBy(JdbcSink.options(), options);
        String topic = kafka.topic();
        forSink.putIfAbsent("job", topic == null ? "files" : topic);
        if (forDecoder.containsKey("column-types")) {
            forSink.putIfAbsent("accept-untyped", "true");
        }
        String password = System.getenv(PASSWORD_VARIABLE);
        if (password != null) {
            forSink.putIfAbsent("jdbc.password", password);
        }
        if (url.matches("(?is).*password=.*")) {
            console.report(
                    "other users of this machine can see a password in --jdbc-url; put it in " + PASSWORD_VARIABLE);
        }
        apply = new Apply(url, forSink, topic, console);
        read(providers, forDecoder, apply::open);
    }

    @Override
    MessageSource kafkaSource(ChangeDecoder decoder) {
        requireNonNull(apply);
        if (limit != Pipeline.NO_LIMIT) {
            apply.completeMessagesWith(decoder);
        }
        return kafka.source(console, decoder, new Resumption(apply));
    }

    @Override
    MessageSource fileSource(MessageSource source) {
        return new NumberedFiles(source);
    }
}
