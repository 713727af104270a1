package io.changewire.avro.write;

/** A value that its Avro type cannot hold. Each record around it adds its field to the path. */
final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private String path = "";

    /** {@code reason} quotes no value. */
    Unfit(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    Unfit in(String field) {
        path = path.isEmpty() ? field : field + "." + path;
        return this;
    }

    String reason() {
        return reason;
    }

    String path() {
        return path;
    }
}
