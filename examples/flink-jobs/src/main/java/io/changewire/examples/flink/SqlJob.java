package io.changewire.examples.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;

/** Runs one of this module's SQL scripts, and prints the rows of the query that ends it. */
public final class SqlJob {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private SqlJob() {}

    /** Takes the script's name, and then {@code name=value} for each of its variables. */
    public static void main(String[] args) throws Exception {
        Map<String, String> variables = new HashMap<>(Map.of("bounded", "unbounded"));
        Stream.of(args).skip(1).map(arg -> arg.split("=", 2)).forEach(pair -> variables.put(pair[0], pair[1]));
        run(TableEnvironment.create(new Configuration()), args[0], variables)
                .execute()
                .print();
    }

    /** Runs each statement to its end but the last, which is a query. */
    static Table run(TableEnvironment tables, String script, Map<String, String> variables) throws Exception {
        List<String> statements = Stream.of(resource(script).strip().split(";\\s*(\n|$)"))
                .map(statement -> fill(statement, variables))
                .toList();
        for (String statement : statements.subList(0, statements.size() - 1)) {
            tables.executeSql(statement).await();
        }
        return tables.sqlQuery(statements.get(statements.size() - 1));
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(SqlJob.class.getResourceAsStream("/" + name), "No script " + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Every variable stands inside a string literal. */
    private static String fill(String statement, Map<String, String> variables) {
        return VARIABLE.matcher(statement).replaceAll(variable -> {
            String value = requireNonNull(variables.get(variable.group(1)), "No value for " + variable.group());
            return Matcher.quoteReplacement(value.replace("'", "''"));
        });
    }
}
