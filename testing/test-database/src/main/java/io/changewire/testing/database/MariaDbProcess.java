package io.changewire.testing.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to run MariaDB. */
final class MariaDbProcess extends ServerProcess {
    private final Path installer;
    private final Path server;

    private MariaDbProcess(Path installer, Path server) throws IOException {
        this.installer = installer;
        this.server = server;
    }

    static @Nullable ServerProcess find() throws IOException {
        Path installer = program("mariadb-install-db", Stream.empty());
        Path server = program("mariadbd", Stream.of(Path.of("/usr/sbin")));
        return installer == null || server == null ? null : new MariaDbProcess(installer, server);
    }

    @Override
    void install() throws IOException {
        run(withSettings(installer, "--skip-test-db", "--skip-name-resolve"));
        String account = USER + "@'" + HOST + "'";
        Files.writeString(
                directory.resolve("init.sql"),
                "CREATE USER IF NOT EXISTS " + account + " IDENTIFIED BY '" + password + "';\n" + "GRANT ALL ON *.* TO "
                        + account + " WITH GRANT OPTION;\n");
    }

    @Override
    List<String> command() {
        return withSettings(
                server,
                "--bind-address=" + HOST,
                "--port=" + port,
                "--socket=" + directory.resolve("socket"),
                "--init-file=" + directory.resolve("init.sql"),
                "--skip-name-resolve",
                "--default-time-zone=+05:45");
    }

    private List<String> withSettings(Path program, String... more) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--innodb-log-file-size=32M"));
        if (!DURABLE) {
            command.addAll(List.of("--innodb-flush-log-at-trx-commit=2", "--debug-no-sync"));
        }
        if (ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(more));
        return command;
    }

    @Override
    void crash(Process running) {
        running.destroyForcibly();
    }

    @Override
    String scheme() {
        return "mariadb";
    }

    @Override
    String adminDatabase() {
        return "mysql";
    }
}
