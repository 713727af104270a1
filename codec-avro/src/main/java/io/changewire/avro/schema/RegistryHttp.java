package io.changewire.avro.schema;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Requests to a registry, with time-outs, retries and fail-over. No error quotes an answer, which can echo a secret. */
final class RegistryHttp {
    /** The statuses that Confluent's client retries. */
    private static final Set<Integer> RETRIED = Set.of(408, 429, 500, 502, 503, 504);

    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MAX_REDIRECTS = 5;
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final long FIRST_WAIT_MILLIS = 200;
    private static final long LONGEST_WAIT_MILLIS = 20_000;

    private final List<Server> servers;
    private final @Nullable SSLContext tls;
    private final Duration timeout;
    private final int retries;
    private @Nullable HttpClient client;
    private volatile int preferred;

    RegistryHttp(List<Server> servers, @Nullable SSLContext tls, Duration timeout, int retries) {
        this.servers = servers;
        this.tls = tls;
        this.timeout = timeout;
        this.retries = retries;
    }

    /** The first answer that is not worth retrying. */
    Answer get(String path) throws IOException {
        try {
            String problem = "";
            for (int round = 0; round <= retries; round++) {
                if (round > 0) {
                    long wait = Math.min(FIRST_WAIT_MILLIS << (round - 1), LONGEST_WAIT_MILLIS);
                    Thread.sleep(ThreadLocalRandom.current().nextLong(wait / 2, wait));
                }
                int first = preferred;
                for (int tried = 0; tried < servers.size(); tried++) {
                    int index = (first + tried) % servers.size();
                    try {
                        Answer answer = follow(servers.get(index), path);
                        preferred = index;
                        return answer;
                    } catch (Outage e) {
                        problem = e.getMessage();
                    }
                }
            }
            throw new IOException(problem + (retries == 0 ? "" : ", also after " + retries + " retries"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the thread was interrupted");
        }
    }

    /** Follows redirects within one server only: another would get the login and the client's certificate. */
    private Answer follow(Server server, String path) throws IOException, InterruptedException {
        URI first = URI.create(server.url + path);
        URI target = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            Answer answer = send(server, target);
            if (RETRIED.contains(answer.status)) {
                throw new Outage("it answered with HTTP status " + answer.status);
            }
            if (!REDIRECTS.contains(answer.status)) {
                return answer;
            }
            try {
                target = target.resolve(answer.location);
            } catch (IllegalArgumentException e) {
                throw new IOException("it redirects to a malformed URL");
            }
            if (!first.getScheme().equalsIgnoreCase(target.getScheme())
                    || !first.getHost().equalsIgnoreCase(target.getHost())
                    || first.getPort() != target.getPort()) {
                throw new IOException("it redirects to another server, which is not followed; "
                        + "if that one is to be trusted, name it in registry.url");
            }
        }
        throw new IOException("it redirects more than " + MAX_REDIRECTS + " times");
    }

    private Answer send(Server server, URI target) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(target)
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        server.headers.forEach(request::header);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        // The exchange's own future completes on the common pool, whose threads may all be waiting for this schema.
        CompletableFuture<Answer> done = new CompletableFuture<>();
        CompletableFuture<?> exchange = client().sendAsync(
                        request.build(),
                        head -> BodySubscribers.ofByteArrayConsumer(part -> {
                            if (part.isEmpty()) {
                                done.complete(new Answer(
                                        head.statusCode(),
                                        head.headers().firstValue("Location").orElse(""),
                                        body.toByteArray()));
                            } else if (body.size() <= MAX_BODY_BYTES) {
                                body.writeBytes(part.get());
                            }
                        }));
        var unused = exchange.exceptionally(failure -> {
            done.completeExceptionally(failure);
            return null;
        });
        try {
            // A request's own time-out ends with the headers, so the whole exchange is timed here.
            Answer answer = done.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (answer.body.length > MAX_BODY_BYTES) {
                throw new IOException("its answer is longer than the limit of " + MAX_BODY_BYTES + " bytes");
            }
            return answer;
        } catch (TimeoutException e) {
            throw new Outage("it did not answer within " + timeout.toMillis() + " ms");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new Outage(
                    cause instanceof SSLException
                            ? "TLS failed (" + cause.getMessage()
                                    + "); check registry.trust-store and registry.key-store"
                            : "the connection failed with " + cause.getClass().getName());
        } finally {
            if (!done.isDone()) {
                exchange.cancel(true);
            }
        }
    }

    /** Made on first use: it starts a thread, and many decoders are made only to check their options. */
    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
            client = (tls == null ? builder : builder.sslContext(tls)).build();
        }
        return client;
    }

    @Override
    public String toString() {
        return servers.stream().map(server -> server.url).collect(Collectors.joining(","));
    }

    /** A URL without its login, and the headers that log in. It is no record, as that would print them. */
    static final class Server {
        private final String url;
        private final Map<String, String> headers;

        Server(String url, Map<String, String> headers) {
            this.url = url;
            this.headers = headers;
        }
    }

    static final class Answer {
        final int status;
        final byte[] body;
        private final String location;

        private Answer(int status, String location, byte[] body) {
            this.status = status;
            this.location = location;
            this.body = body;
        }
    }

    /** A failure that another try may not meet. */
    private static final class Outage extends IOException {
        private static final long serialVersionUID = 1;

        Outage(String problem) {
            super(problem);
        }
    }
}
