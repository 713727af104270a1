package io.changewire.spark;

import io.changewire.Operation;
import io.changewire.RowImage;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's strings, for one task. */
final class Texts implements RowImage.Utf8Consumer<RuntimeException> {
    private static final UTF8String[] OPERATIONS =
            Stream.of(Operation.values()).map(Texts::spell).toArray(UTF8String[]::new);

    private @Nullable UTF8String taken;

    /** The model's empty text for "unknown" is SQL's NULL. */
    static @Nullable UTF8String orNull(String text) {
        return text.isEmpty() ? null : UTF8String.fromString(text);
    }

    /** A constant as the {@code json} format spells it. */
    static UTF8String spell(Enum<?> constant) {
        return UTF8String.fromString(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    @SuppressWarnings("EnumOrdinal") // The array is made from values().
    static UTF8String of(Operation operation) {
        return OPERATIONS[operation.ordinal()];
    }

    /** A present column's text, which goes from UTF-8 to UTF-8 without a Java string between. */
    @Nullable
    UTF8String read(RowImage row, int column) {
        return row.readUtf8(column, this) ? taken : null;
    }

    @Override
    public void accept(byte[] bytes, int offset, int length) {
        // A row's bytes never change, so they need no copy.
        taken = UTF8String.fromBytes(bytes, offset, length);
    }

    /** Converts a text that is mostly the same as the last, such as a table's name. */
    static final class Repeated {
        private String last = "";
        private @Nullable UTF8String converted;

        @Nullable
        UTF8String orNull(String text) {
            if (!text.equals(last)) {
                last = text;
                converted = Texts.orNull(text);
            }
            return converted;
        }
    }
}
