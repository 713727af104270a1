package io.changewire.cli.terminal;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Which of the standard streams a person is looking at. */
public interface Terminal {
    /** Streams that go to files or pipes. */
    Terminal NONE = descriptor -> false;

    /** Whether the file descriptor is a terminal. */
    boolean isAt(int descriptor);

    /** This process's. Java cannot ask about one stream, so POSIX's {@code test} does, once and only if it matters. */
    static Terminal ofThisProcess() {
        Map<Integer, Boolean> answers = new ConcurrentHashMap<>();
        return descriptor -> answers.computeIfAbsent(descriptor, Terminal::ask);
    }

    private static boolean ask(int descriptor) {
        try {
            ProcessBuilder test = new ProcessBuilder("test", "-t", Integer.toString(descriptor));
            return test.inheritIO().start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
