package io.changewire.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.WireMessage;
import io.changewire.spi.DecoderProvider;
import io.changewire.testkit.NotesProvider.Fault;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the contract's checks on a decoder that is broken in one way at a time. */
class DecoderContractTest {
    @TempDir
    Path classPath;

    @Disabled("Its checks are run one at a time, each against a fault")
    static final class NotesContract extends DecoderContract {
        @Override
        protected String format() {
            return NotesProvider.id();
        }

        @Override
        protected List<WireMessage> samples() {
            return Stream.of("note:todo,INSERT,card 4111-1111;", "note:done,DELETE,Line 1\nline-2;")
                    .map(text -> WireMessage.of(text.getBytes(UTF_8)).withKey(new byte[] {'k'}))
                    .toList();
        }

        @Override
        protected boolean detectsEveryCut() {
            return NotesProvider.fault != Fault.SHORTENS_A_CUT_VALUE;
        }
    }

    static List<String> checks() {
        return Stream.of(DecoderContract.class.getMethods())
                .filter(method -> method.isAnnotationPresent(Test.class))
                .map(Method::getName)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("checks")
    void aSoundDecoderPasses(String check) {
        assertThatCode(() -> run(check, Fault.NONE)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void aBrokenDecoderFailsTheCheckForItsFault(Fault fault) {
        assertThatThrownBy(() -> run(fault.check, fault))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(fault.complaint);
    }

    @Test
    void everyCheckIsShownToFail() {
        assertThat(Stream.of(Fault.values()).map(fault -> fault.check)).containsAll(checks());
    }

    private void run(String check, Fault fault) throws Throwable {
        if (fault != Fault.NOT_REGISTERED) {
            Path services = Files.createDirectories(classPath.resolve("META-INF/services"));
            Files.writeString(services.resolve(DecoderProvider.class.getName()), NotesProvider.class.getName());
        }
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classPath.toUri().toURL()}, usual)) {
            NotesProvider.fault = fault;
            thread.setContextClassLoader(loader);
            DecoderContract.class.getMethod(check).invoke(new NotesContract());
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            thread.setContextClassLoader(usual);
        }
    }
}
