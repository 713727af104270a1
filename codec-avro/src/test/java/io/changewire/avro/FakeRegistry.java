package io.changewire.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on the loopback address that answers as Confluent's registry does. */
final class FakeRegistry implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();
    final List<String> logins = new CopyOnWriteArrayList<>();
    final Map<String, HttpHandler> paths = new ConcurrentHashMap<>();
    private final HttpServer server;

    FakeRegistry() throws IOException {
        this(HttpServer.create());
    }

    FakeRegistry(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getRawPath();
            requests.add(path);
            logins.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            paths.getOrDefault(path, answer(404, Map.of("error_code", 40403, "message", "Schema not found")))
                    .handle(exchange);
        });
        server.start();
    }

    static HttpHandler answer(int status, Object json) {
        return exchange -> {
            byte[] body =
                    json instanceof String text ? text.getBytes(UTF_8) : new ObjectMapper().writeValueAsBytes(json);
            exchange.getResponseHeaders().add("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        };
    }

    static HttpHandler redirect(String location) {
        return exchange -> {
            exchange.getResponseHeaders().add("Location", location);
            answer(307, "moved").handle(exchange);
        };
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
