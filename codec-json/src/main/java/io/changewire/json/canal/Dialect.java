package io.changewire.json.canal;

import io.changewire.DecodeException;
import java.util.Locale;

/** The producers whose spelling of a value cannot be told from Canal's by looking at the value. */
enum Dialect {
    /** Canal itself, TiCDC, Alibaba DTS, and the writers of Flink, Flink CDC and SeaTunnel. */
    CANAL("Canal"),
    /** Base64, TIMESTAMP as seconds since 1970, and a BIGINT that may be unsigned without saying so. */
    OCEANBASE("OceanBase OMS"),
    /** Hex, and TIMESTAMP with an offset. */
    TENCENT("Tencent DTS"),
    /** A bracketed list of numbers. */
    HUAWEI("Huawei DRS");

    /** A {@code sqlType} that JDBC does not define. */
    static final int HUAWEIS_DATETIME_CODE = 94;

    private final String product;

    Dialect(String product) {
        this.product = product;
    }

    /** The error for a binary value in a message that bears this producer's marks, when the user named none. */
    DecodeException refusal() {
        return new DecodeException(
                        "the message bears the marks of " + product + ", which spells binary values in its own way")
                .advise(advice());
    }

    String advice() {
        return "set the option dialect=" + name().toLowerCase(Locale.ROOT) + " if " + product
                + " wrote it, or dialect=canal if not";
    }
}
