package io.changewire.cli;

import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The packaged command line. */
final class Bundle {
    static final Path JAR = TestData.root().resolve("integrations/cli/target/changewire.jar");
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private Bundle() {}

    /** Java with these arguments. */
    static ProcessBuilder java(Object... args) {
        return new ProcessBuilder(Stream.concat(Stream.of(JAVA, "-XX:+UseSerialGC"), Stream.of(args))
                .map(String::valueOf)
                .toList());
    }

    /** The process under one of the shell's limits, such as {@code -n 64}. */
    static ProcessBuilder limited(String limit, ProcessBuilder java) {
        java.command(Stream.concat(
                        Stream.of("bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash"), java.command().stream())
                .toList());
        return java;
    }
}
