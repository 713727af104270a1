package io.changewire.fuzz;

import io.changewire.avro.SchemaResolver;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The writers' schemas of every capture. No two scenarios share an id. */
public final class CapturedSchemas implements SchemaResolver {
    private static final List<String> CASES =
            List.of("avro-glue-framing", "avro-apicurio-long-id", "ticdc-avro", "ogg-avro-rows");

    static String text(int id) {
        return new CapturedSchemas().resolve(Integer.toString(id));
    }

    @Override
    public String resolve(String id) {
        try (Stream<Path> scenarios = Files.list(TestData.root().resolve("testdata/corpus"))) {
            Stream<Path> cases =
                    CASES.stream().map(name -> TestData.root().resolve("testdata/cases/" + name + "-schemas"));
            Optional<Path> file = Stream.concat(
                            scenarios.map(scenario -> scenario.resolve("debezium-avro-schemas")), cases)
                    .map(folder -> folder.resolve(id + ".avsc"))
                    .filter(Files::exists)
                    .findFirst();
            return file.isPresent() ? Files.readString(file.get()) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
