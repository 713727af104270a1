package io.changewire.spark;

import java.util.List;
import java.util.stream.IntStream;
import scala.collection.immutable.List$;

/** Scala's sequences, by calls that compile on 2.12 and 2.13 alike. */
final class Seqs {
    private Seqs() {}

    @SafeVarargs
    static <T> scala.collection.immutable.List<T> of(T... items) {
        scala.collection.immutable.List<T> list = List$.MODULE$.empty();
        for (int i = items.length - 1; i >= 0; i--) {
            list = list.$colon$colon(items[i]);
        }
        return list;
    }

    static <T> List<T> toList(scala.collection.Seq<T> items) {
        return IntStream.range(0, items.length()).mapToObj(items::apply).toList();
    }
}
