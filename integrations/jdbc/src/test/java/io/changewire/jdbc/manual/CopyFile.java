package io.changewire.jdbc.manual;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.jdbc.JdbcSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Applies a file of changes to a database. Takes the file and the JDBC URL. */
public class CopyFile {
    public static void main(String[] args) throws IOException {
        Map<String, String> options = Map.of("table-names", "*={database}_{table}");
        try (Stream<ChangeEvent> events = Codecs.read(Path.of(args[0]), Map.of("time-zone", "UTC"));
                JdbcSink sink = JdbcSink.open(args[1], options)) {
            events.forEach(sink::write);
        }
    }
}
