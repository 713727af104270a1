package io.changewire.json.scan;

import io.changewire.json.scan.Grammar.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a message tells of its table. It is the same for all messages of one shape. */
public final class Definition {
    /** The value of a member that is there, and null. */
    static final Object NULL = new Object();

    final @Nullable Object[] values;
    final List<String> columns = new ArrayList<>();

    Definition(Grammar grammar) {
        values = new Object[grammar.definitionSlots];
    }

    /** The names in the message's rows, in the order of their first appearance. */
    public List<String> columns() {
        return columns;
    }

    /** Whether the member is there, even if as null. */
    public boolean has(Member member) {
        return values[member.slot] != null;
    }

    /** A member declared with {@link Grammar#byColumn}, with its values as text; empty if it is null or missing. */
    @SuppressWarnings("unchecked") // The walk stores what the member's role says.
    public Map<String, String> byColumn(Member member) {
        return values[member.slot] instanceof Map<?, ?> map ? (Map<String, String>) map : Map.of();
    }

    /** A member declared with {@link Grammar#names}; empty if it is null or missing. */
    @SuppressWarnings("unchecked")
    public List<String> names(Member member) {
        return values[member.slot] instanceof List<?> list ? (List<String>) list : List.of();
    }

    /** The JSON of a member declared with {@link Grammar#definition}, unless it is null or missing. */
    public byte @Nullable [] json(Member member) {
        return values[member.slot] instanceof byte[] json ? json : null;
    }
}
