package io.changewire.testing.database;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to run PostgreSQL. It refuses to run as root, so root runs it as nobody. */
final class PostgresProcess extends ServerProcess {
    private static final String UNPRIVILEGED = "nobody";

    private final Path initdb;

    private PostgresProcess(Path initdb) throws IOException {
        this.initdb = initdb;
    }

    static @Nullable ServerProcess find() throws IOException {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        Stream<Path> debian = Stream.of(versions == null ? new File[0] : versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        Path initdb = program("initdb", debian);
        return initdb == null ? null : new PostgresProcess(initdb.toRealPath());
    }

    @Override
    void install() throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password);
        if (ROOT) {
            run(List.of("chown", "-R", UNPRIVILEGED, directory.toString()));
        }
        run(command(
                "initdb",
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=password",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
        Files.write(
                directory.resolve("data/postgresql.conf"),
                List.of(
                        "listen_addresses = '" + HOST + "'",
                        "port = " + port,
                        "unix_socket_directories = ''",
                        "timezone = 'Asia/Kathmandu'",
                        "fsync = " + DURABLE),
                StandardOpenOption.APPEND);
    }

    @Override
    List<String> command() {
        return command("postgres");
    }

    private List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED, "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(initdb.resolveSibling(program).toString(), "-D", directory + "/data"));
        command.addAll(List.of(arguments));
        return command;
    }

    @Override
    void crash(Process running) throws IOException {
        run(command("pg_ctl", "stop", "--mode=immediate", "--no-wait"));
    }

    @Override
    String scheme() {
        return "postgresql";
    }

    @Override
    String adminDatabase() {
        return "postgres";
    }
}
