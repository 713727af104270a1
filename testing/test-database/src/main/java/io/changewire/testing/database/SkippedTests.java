package io.changewire.testing.database;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says in the build's output which tests were skipped, and why. Surefire itself only counts them. */
final class SkippedTests {
    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

    private SkippedTests() {}

    static void report(String reason) {
        String test = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().endsWith("Test"))
                        .reduce((inner, outer) -> outer)
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName()))
                .orElse("a test");
        String line = "SKIPPED " + test + ": it " + reason;
        if (REPORTED.add(line)) {
            System.err.println(line);
        }
    }
}
