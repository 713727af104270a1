package io.changewire.json.scan;

import static java.util.Objects.requireNonNull;

import io.changewire.json.scan.JacksonWalk.Part;
import io.changewire.spi.ByteRun;
import io.changewire.spi.Cells;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constant bytes of a table's messages, with holes for what varies. Jackson has accepted the constant bytes, and
 * a hole takes only a value that Jackson would, so a message that matches is one that it would read the same way.
 *
 * <p>A member is constant until it has been seen to vary. Each hole costs about as much as a hundred constant bytes.
 *
 * @param <T> the format's kind of table
 */
final class Shape<T extends Table> {
    /** What a part of a message is, and so what a hole for it takes. */
    enum Kind {
        SCALAR,
        ROWS,
        /** The same members as in the message that taught the shape, in any order. */
        MEMBERS,
        /** An object member that is null, which is never a hole. */
        NULL,
        OBJECT_START,
        OBJECT_END,
        /** The end of the message. */
        END
    }

    /**
     * Constant bytes, and the hole after them. The run can hold scalars that the format reads: their slots, and their
     * tokens with offsets from the start of the run.
     */
    private static final class Step {
        private static final int[] NO_SLOTS = {};

        final ByteRun run;
        final int[] constantSlots;
        final long[] constantTokens;
        final Kind kind;
        final int slot;
        final @Nullable MemberSet members;

        Step(Scan<?> scan, int start, List<Part> constants, Part hole, @Nullable MemberSet members, Runs runs) {
            run = runs.of(scan.bytes, start, hole.start());
            constantSlots = constants.isEmpty() ? NO_SLOTS : new int[constants.size()];
            constantTokens = new long[constants.size()];
            for (int i = 0; i < constantSlots.length; i++) {
                constantSlots[i] = constants.get(i).slot();
                long token = scan.values[constantSlots[i]];
                constantTokens[i] = token == Cells.NULL ? token : Cells.moved(token, -start);
            }
            kind = hole.kind();
            slot = hole.slot();
            this.members = members;
        }
    }

    private final T table;
    private final Step[] steps;
    private final RowShape rowShape;
    private final Variation.Sample sample;
    private final int weight;

    /** The shape of the message that a walk has read into a scan. Keep it only if it matches that message. */
    Shape(
            JacksonWalk walk,
            Scan<T> scan,
            Variation.Sample sample,
            Variation variation,
            Runs runs,
            Containers containers) {
        table = scan.table();
        rowShape = new RowShape(scan, walk.definition.columns.size(), runs, containers);
        this.sample = sample;
        List<Step> found = new ArrayList<>();
        List<Part> constants = new ArrayList<>();
        int at = scan.message.offset();
        int bytesHeld = 256 + rowShape.weight() + 32 * walk.parts.size();
        for (Part part : walk.parts) {
            if (variation.isHole(part)) {
                MemberSet members = part.kind() == Kind.MEMBERS ? memberSet(walk, scan, part) : null;
                Step step = new Step(scan, at, constants, part, members, runs);
                found.add(step);
                bytesHeld += 192 + step.run.weight() + (members == null ? 0 : members.weight());
                constants.clear();
                at = part.end();
            } else if (part.kind() != Kind.MEMBERS && part.slot() >= 0) {
                constants.add(part);
            }
        }
        steps = found.toArray(new Step[0]);
        weight = bytesHeld;
    }

    private static MemberSet memberSet(JacksonWalk walk, Scan<?> scan, Part part) {
        Grammar.Member member = requireNonNull(part.member());
        List<Boolean> looseValues = walk.definition
                .byColumn(member)
                .test(walk.definition.columns.size(), column -> scan.table().ignores(member, column));
        return new MemberSet(scan.bytes, part.start(), part.end(), looseValues);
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
            for (int i = 0; i < step.constantSlots.length; i++) {
                long token = step.constantTokens[i];
                scan.values[step.constantSlots[i]] = token == Cells.NULL ? token : Cells.moved(token, at);
            }
            at += step.run.length();
            at = step.kind == Kind.SCALAR ? matchScalar(scan, step.slot, at, end) : matchOther(scan, step, at, end);
            if (at < 0) {
                return false;
            }
        }
        scan.table = table;
        return at == end && rowShape.isWholeIn(scan);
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
        if (step.kind == Kind.ROWS) {
            return rowShape.matchRows(scan, step.slot, at, end);
        }
        if (step.members != null) {
            return step.members.match(scan.bytes, at, end);
        }
        if (step.kind != Kind.END) {
            int start = step.kind == Kind.OBJECT_START ? at : Cells.offset(scan.values[step.slot]);
            scan.values[step.slot] = Cells.span(start, at - start);
        }
        return at;
    }

    Variation.Sample sample() {
        return sample;
    }

    int weight() {
        return weight;
    }
}
