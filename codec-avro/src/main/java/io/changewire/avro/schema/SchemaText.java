package io.changewire.avro.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.Option;
import io.changewire.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/**
 * A schema that a user gives in either of two options: as text, or as a file.
 *
 * @param text the option that holds the JSON
 * @param file the option that holds a path
 */
public record SchemaText(Option<String> text, Option<Path> file) {
    /** The schema that data were, or are to be, written with. */
    public static final SchemaText WRITER = of("schema", "the schema of bare data and of single objects");

    /** The schema that data are resolved to. */
    public static final SchemaText READER = of("reader-schema", "the schema to resolve each writer's schema to");

    /** From Avro 1.12 on, the time to parse grows with the square of the records that refer to one another. */
    public static final int MAX_RECORDS = 2000;

    private static SchemaText of(String key, String what) {
        return new SchemaText(
                Option.text(key, "The JSON of " + what + "."),
                path(key + "-file", "The file that holds " + what + "."));
    }

    static Option<Path> path(String key, String description) {
        return Option.of(key, "a path", Path::of, description);
    }

    public List<Option<?>> options() {
        return List.of(text, file);
    }

    /**
     * The schema, if either option is set.
     *
     * @throws IllegalArgumentException if both are, or there is no valid schema in it
     */
    public Optional<Schema> find(Options options) {
        Optional<Path> path = options.find(file);
        Optional<String> json = options.find(text);
        if (path.isPresent() && json.isPresent()) {
            throw new IllegalArgumentException("Give the option " + text.key() + " or " + file.key() + ", not both");
        }
        if (path.isEmpty() && json.isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(parse(
                    path.isPresent()
                            ? Files.readAllBytes(path.get())
                            : json.orElseThrow().getBytes(UTF_8)));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Option " + (path.isPresent() ? file : text).key() + " gives no Avro schema: " + e, e);
        }
    }

    /** Parses bytes, in which the library finds a byte-order mark and UTF-16 by itself. */
    public static Schema parse(byte[] json) throws IOException {
        return parse(newParser(), json);
    }

    /** Parses a schema that may use the named types of those that the parser has seen. */
    static Schema parse(Schema.Parser parser, byte[] json) throws IOException {
        if (countRecords(json) > MAX_RECORDS) {
            throw new IOException("it declares more than the limit of " + MAX_RECORDS + " records");
        }
        try {
            return parser.parse(new ByteArrayInputStream(json));
        } catch (RuntimeException e) {
            throw new IOException("it is not a valid schema: " + withoutQuotations(e));
        } catch (StackOverflowError e) {
            // The library follows references between types by recursion, and has no limit of its own.
            throw new IOException("its types are nested too deeply");
        }
    }

    /** What is no schema can be a file of secrets, or a server's page that echoes a login. The parsers quote it. */
    private static String withoutQuotations(RuntimeException e) {
        if (e.getCause() instanceof JsonProcessingException syntax) {
            JsonLocation at = syntax.getLocation();
            return "its JSON is malformed"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr());
        }
        return String.valueOf(e.getMessage()).replaceFirst("(?s)[{\\[].*", "...");
    }

    private static int countRecords(byte[] json) {
        int records = 0;
        // A factory in a static field would start Jackson in every program that lists Avro's options.
        JsonFactory factory = new JsonFactory().enable(JsonParser.Feature.ALLOW_COMMENTS);
        try (JsonParser tokens = factory.createParser(json)) {
            for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
                records += token == JsonToken.FIELD_NAME && tokens.currentName().equals("fields") ? 1 : 0;
            }
            return records;
        } catch (IOException e) {
            return records; // The library's parser stops at the same place, and says why.
        }
    }

    /**
     * A parser as lenient as that of Avro's own file reader. Debezium puts hyphens into namespaces, and old schemas have
     * defaults that do not suit their types; neither changes the data.
     */
    static Schema.Parser newParser() {
        Schema.Parser parser = new Schema.Parser();
        try {
            // Engines bring Avro 1.11 or 1.12, and each has its own way to leave names unchecked.
            Schema.Parser.class.getMethod("setValidate", boolean.class).invoke(parser, false);
        } catch (ReflectiveOperationException e) {
            parser = new Schema.Parser(NameValidator.NO_VALIDATION);
        }
        return parser.setValidateDefaults(false);
    }
}
