package io.changewire.testing.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;

/** Runs a scenario's {@code workload.sql}, which has one statement on each line, in a given database. */
final class Workload {
    /** Comments, the choice of a database, waits for the producer, and the tables of PostGIS and pgvector. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "^(--|$|CREATE DATABASE |USE |SELECT pg_sleep)|^(CREATE TABLE|INSERT INTO|UPDATE) (toast_other|t_postgis|t_vector) ");

    private Workload() {}

    static void run(Path file, Database database) {
        if (database.server() == Server.POSTGRESQL) {
            database.execute("CREATE EXTENSION hstore", "CREATE EXTENSION citext", "CREATE EXTENSION ltree");
        }
        Iterator<String> lines = TestData.messages(file).stream()
                .map(line -> new String(line, UTF_8))
                .iterator();
        while (lines.hasNext()) {
            String line = lines.next();
            if (line.startsWith("COPY ")) {
                copy(line, lines, database);
            } else if (!LEFT_OUT.matcher(line).find()) {
                database.execute(line);
            }
        }
        // The next connection has none of the workload's session settings.
        database.close();
    }

    /** The workloads copy only numbers, so their rows need no unescaping. */
    private static void copy(String statement, Iterator<String> lines, Database database) {
        String insert = statement.replace("COPY", "INSERT INTO").replace("FROM STDIN;", "VALUES ");
        for (String row = lines.next(); !row.equals("\\."); row = lines.next()) {
            database.execute(insert + "(" + row.replace('\t', ',') + ")");
        }
    }
}
