package io.changewire.cli.output;

import io.changewire.DecodeException;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Bad messages, grouped by their reason, table and column. */
final class Faults {
    private static final int MOST_GROUPS = 100;
    private static final int MOST_PLACES = 3;

    private final Map<List<Object>, Group> groups = new LinkedHashMap<>();
    private long count;
    private long ungrouped;

    void add(Message message, DecodeException fault) {
        count++;
        List<Object> key = List.of(fault.format(), fault.table(), fault.column(), fault.reason());
        if (groups.size() == MOST_GROUPS && !groups.containsKey(key)) {
            ungrouped++;
            return;
        }
        Group group = groups.computeIfAbsent(key, unseen -> new Group(fault.getMessage()));
        if (++group.count <= MOST_PLACES) {
            group.places.add(message.where());
        }
    }

    long count() {
        return count;
    }

    /** Appends the groups, the largest first. */
    void appendTo(StringBuilder text) {
        groups.values().stream()
                .sorted(Comparator.comparingLong(group -> -group.count))
                .forEach(group -> group.appendTo(text));
        if (ungrouped > 0) {
            text.append('\n').append(Text.count(ungrouped, "bad message")).append(" for other reasons\n");
        }
    }

    private static final class Group {
        private final String firstError;
        private final List<String> places = new ArrayList<>();
        private long count;

        Group(String firstError) {
            this.firstError = firstError;
        }

        void appendTo(StringBuilder text) {
            text.append('\n')
                    .append(Text.count(count, "bad message"))
                    .append(": ")
                    .append(Text.printable(firstError))
                    .append('\n');
            places.forEach(
                    place -> text.append("  ").append(Text.printable(place)).append('\n'));
            if (count > places.size()) {
                text.append("  and ").append(Text.number(count - places.size())).append(" more\n");
            }
        }
    }
}
