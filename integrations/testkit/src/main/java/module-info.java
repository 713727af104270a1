/** The contract that a decoder must pass, and assertions and builders for events. */
module io.changewire.testkit {
    requires transitive io.changewire;
    requires transitive org.assertj.core;
    requires transitive org.junit.jupiter.api;

    exports io.changewire.testkit;
}
