package io.changewire.testing.database;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's program, with a temporary directory, a port and a password of its own. */
abstract class ServerProcess {
    static final String HOST = "127.0.0.1";
    static final String USER = "changewire";
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    /** Whether a commit waits for the disk, as benchmarks need. Otherwise it outlives a crash of the server alone. */
    static final boolean DURABLE = Boolean.getBoolean("changewire.database.durable");

    final Path directory;
    final int port;
    final String password = UUID.randomUUID().toString();
    private volatile @Nullable Process process;

    ServerProcess() throws IOException {
        directory = Files.createTempDirectory("changewire-database");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    /** Makes the data directory. */
    abstract void install() throws IOException;

    abstract List<String> command();

    /** Ends the program at once. */
    abstract void crash(Process running) throws IOException;

    abstract String scheme();

    abstract String adminDatabase();

    final String address(String database) {
        return "jdbc:" + scheme() + "://" + HOST + ":" + port + "/" + database;
    }

    final void start() throws IOException {
        if (process != null) {
            return;
        }
        Process started = launch(command());
        process = started;
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (true) {
            try {
                DriverManager.getConnection(address(adminDatabase()), USER, password)
                        .close();
                return;
            } catch (SQLException e) {
                if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                    stop();
                    throw new IOException("The server did not start:\n" + Files.readString(log()), e);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
            }
        }
    }

    final void stop() {
        Process running = process;
        process = null;
        if (running != null && running.isAlive()) {
            try {
                crash(running);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            running.onExit().join();
        }
    }

    final void run(List<String> command) throws IOException {
        if (launch(command).onExit().join().exitValue() != 0) {
            throw new IOException(command + " failed:\n" + Files.readString(log()));
        }
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log().toFile()))
                .start();
    }

    private Path log() {
        return directory.resolve("log");
    }

    private void remove() {
        stop();
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A program on the PATH or in one of the other directories. */
    static @Nullable Path program(String name, Stream<Path> others) {
        String path = System.getenv().getOrDefault("PATH", "");
        return Stream.concat(Stream.of(path.split(File.pathSeparator, -1)).map(Path::of), others)
                .map(directory -> directory.resolve(name).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(null);
    }
}
