package io.changewire.cli;

import io.changewire.Codecs;
import io.changewire.Providers;
import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import picocli.CommandLine.Option;

/** The flag {@code --plugin}, and the class loader that it makes. */
final class Plugins {
    @Option(
            names = "--plugin",
            paramLabel = "JAR",
            order = 90,
            description = "A jar with a format of your own or a JDBC driver, or one that such a jar needs. Repeatable.")
    private List<Path> jars = new ArrayList<>();

    /** Runs a command with the jars in the thread's context class loader, where Codecs and Kafka both look. */
    void run(Consumer<Providers> command) {
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        URL[] urls = jars.stream().map(Plugins::locate).toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(urls, Plugins.class.getClassLoader())) {
            thread.setContextClassLoader(loader);
            command.accept(providers());
        } catch (LinkageError | ServiceConfigurationError e) {
            throw Failure.missingCode(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    /** A class loader passes over what is no jar without a word. */
    private static URL locate(Path jar) {
        try {
            new JarFile(jar.toFile()).close();
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw Failure.badUsage("cannot read the plugin " + jar + " as a jar: " + Failure.reason(e));
        }
    }

    private static Providers providers() {
        try {
            return Codecs.providers();
        } catch (IllegalStateException e) {
            throw Failure.badUsage(String.valueOf(e.getMessage()));
        }
    }
}
