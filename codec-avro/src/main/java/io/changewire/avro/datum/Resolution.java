package io.changewire.avro.datum;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The specification's rules for matching a writer's schema with a reader's. The library's own resolver ignores logical
 * types, and expands each use of a named type.
 */
public final class Resolution {
    private Resolution() {}

    /** The one branch of a union that is not null; any other schema itself. */
    static Schema withoutNull(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> others = schema.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .limit(2)
                .toList();
        return others.size() == 1 ? others.get(0) : schema;
    }

    /** The field's default, as Avro data. */
    public static byte[] encodedDefault(Schema.Field field) {
        // The fast reader would load the classes that a schema names.
        GenericData data = new GenericData().setFastReaderEnabled(false);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(field.schema(), data)
                    .write(data.getDefaultValue(field), EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    static boolean isNamed(Schema schema) {
        return schema.getType() == Schema.Type.RECORD
                || schema.getType() == Schema.Type.ENUM
                || schema.getType() == Schema.Type.FIXED;
    }

    /** The schema, or the branch of it, that reads what was written with a schema that is no union; else null. */
    @SuppressWarnings("ReferenceEquality") // A shortcut: equal schemas match below.
    static @Nullable Schema match(Schema writer, Schema reader) {
        if (writer == reader) {
            return reader;
        }
        List<Schema> branches = reader.isUnion() ? reader.getTypes() : List.of(reader);
        // As in Avro's own readers, the same type wins over an earlier branch that would only promote the value.
        return Stream.of(
                        branches.stream()
                                .filter(b -> b.getFullName().equals(writer.getFullName()) && isSame(writer, b)),
                        branches.stream().filter(branch -> isSame(writer, branch)),
                        branches.stream().filter(branch -> promotes(writer.getType(), branch.getType())))
                .flatMap(candidates -> candidates)
                .findFirst()
                .orElse(null);
    }

    /** The writer's field that a reader's field takes its value from; null if there is none. */
    static Schema.@Nullable Field source(Schema.Field field, Schema writer) {
        Schema.Field source = writer.getField(field.name());
        for (String alias : field.aliases()) {
            source = source == null ? writer.getField(alias) : source;
        }
        return source;
    }

    private static boolean isSame(Schema writer, Schema reader) {
        if (writer.getType() != reader.getType()) {
            return false;
        }
        if (writer.getType() == Schema.Type.FIXED && writer.getFixedSize() != reader.getFixedSize()) {
            return false;
        }
        return !isNamed(writer)
                || writer.getName().equals(reader.getName())
                || reader.getAliases().stream()
                        .anyMatch(alias ->
                                alias.substring(alias.lastIndexOf('.') + 1).equals(writer.getName()));
    }

    private static boolean promotes(Schema.Type from, Schema.Type to) {
        return switch (from) {
            case INT -> to == Schema.Type.LONG || to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
            case LONG -> to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
            case FLOAT -> to == Schema.Type.DOUBLE;
            case STRING -> to == Schema.Type.BYTES;
            case BYTES -> to == Schema.Type.STRING;
            default -> false;
        };
    }
}
