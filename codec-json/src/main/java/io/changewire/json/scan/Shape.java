package io.changewire.json.scan;

import static java.util.Objects.requireNonNull;

import io.changewire.json.scan.JacksonWalk.Hole;
import io.changewire.spi.ByteRun;
import io.changewire.spi.Cells;
import org.jspecify.annotations.Nullable;

/**
 * The constant bytes of a table's messages, with holes for what varies. Jackson has accepted the constant bytes, and
 * a hole takes only a value that Jackson would, so a message that matches is one that it would read the same way.
 *
 * @param <T> the format's kind of table
 */
final class Shape<T extends Table> {
    /** What follows a run of constant bytes. */
    enum Kind {
        SCALAR,
        ROWS,
        /** The same members as in the message that taught the shape, in any order. */
        MEMBERS,
        /** An object member that is null. */
        NULL,
        OBJECT_START,
        OBJECT_END
    }

    private record Step(
            ByteRun run, Kind kind, int slot, @Nullable MemberSet members) {}

    private final T table;
    private final Step[] steps;
    private final ByteRun lastRun;
    private final RowShape rowShape;
    private final int weight;

    /** The shape of the message that a walk has read into a scan. Keep it only if it matches that message. */
    Shape(JacksonWalk walk, Scan<T> scan, Containers containers) {
        byte[] bytes = scan.bytes;
        table = scan.table();
        rowShape = new RowShape(scan, walk.definition.columns.size(), containers);
        steps = new Step[walk.holes.size()];
        int at = scan.message.offset();
        int bytesHeld = 256 + rowShape.weight();
        for (int i = 0; i < steps.length; i++) {
            Hole hole = walk.holes.get(i);
            Grammar.Member member = hole.member();
            MemberSet members = member != null && hole.kind() == Kind.MEMBERS
                    ? new MemberSet(
                            bytes,
                            hole.start(),
                            hole.end(),
                            walk.definition.byColumn(member).keySet().stream()
                                    .map(column -> table.ignores(member, column))
                                    .toList())
                    : null;
            steps[i] = new Step(
                    ByteRun.of(bytes, at, hole.start()), hole.kind(), member == null ? -1 : member.slot, members);
            bytesHeld += 40 + steps[i].run.weight() + (members == null ? 0 : members.weight());
            at = hole.end();
        }
        lastRun = ByteRun.of(bytes, at, scan.message.end());
        weight = bytesHeld + lastRun.weight();
    }

    /** Fills a fresh scan, and returns whether the message has this shape. If not, the scan is of no use. */
    boolean match(Scan<T> scan) {
        byte[] bytes = scan.bytes;
        int end = scan.message.end();
        int at = scan.message.offset();
        for (Step step : steps) {
            if (!step.run.isAt(bytes, at, end)) {
                return false;
            }
            at += step.run.length();
            at = step.kind == Kind.SCALAR ? matchScalar(scan, step.slot, at, end) : matchOther(scan, step, at, end);
            if (at < 0) {
                return false;
            }
        }
        scan.table = table;
        return lastRun.fills(bytes, at, end) && rowShape.isWholeIn(scan);
    }

    /** The run that follows starts with a delimiter, so a scalar cannot run on into it. */
    private static int matchScalar(Scan<?> scan, int slot, int at, int end) {
        long token = Tokens.measure(scan.bytes, at, end);
        if (slot >= 0) {
            scan.values[slot] = token;
        }
        return token == Tokens.MISS ? -1 : Tokens.endOf(token, at);
    }

    private int matchOther(Scan<T> scan, Step step, int at, int end) {
        return switch (step.kind) {
            case ROWS -> rowShape.matchRows(scan, step.slot, at, end);
            case MEMBERS -> requireNonNull(step.members).match(scan.bytes, at, end);
            case SCALAR, NULL -> {
                int next = matchScalar(scan, step.slot, at, end);
                yield scan.values[step.slot] == Cells.NULL ? next : -1;
            }
            case OBJECT_START -> {
                scan.values[step.slot] = Cells.span(at, 0);
                yield at;
            }
            case OBJECT_END -> {
                int start = Cells.offset(scan.values[step.slot]);
                scan.values[step.slot] = Cells.span(start, at - start);
                yield at;
            }
        };
    }

    int weight() {
        return weight;
    }
}
