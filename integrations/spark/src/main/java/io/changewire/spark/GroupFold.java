package io.changewire.spark;

import static java.util.Objects.requireNonNull;

import io.changewire.TableId;
import io.changewire.internal.stored.StoredBatch;
import io.changewire.tables.Cascade;
import io.changewire.tables.Step;
import io.changewire.tables.TableStructure;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The second stage of {@link NetChanges}. It folds the blocks of one group of tables, and gives blocks of typed rows
 * under their {@linkplain #idOf step's id}, and the group's {@link Result} under {@link #RESULT}.
 */
final class GroupFold
        implements FlatMapFunction<Tuple2<Integer, Iterable<Tuple2<String, byte[]>>>, Tuple2<Long, byte[]>> {
    @Serial
    private static final long serialVersionUID = 1;

    static final long RESULT = -1;

    private final List<SortedSet<String>> groups;
    private final CallOptions options;
    private final Map<String, Integer> partitions = new HashMap<>();
    private final Map<String, byte[]> saved = new HashMap<>();

    GroupFold(List<SortedSet<String>> groups, SavedTables state, CallOptions options) {
        this.groups = groups;
        this.options = options;
        state.partitions().forEach(name -> partitions.put(name, partitions.size()));
        groups.forEach(keys -> keys.stream()
                .filter(state.folds()::containsKey)
                .forEach(key -> saved.put(key, state.folds().get(key))));
    }

    static long idOf(int group, int step) {
        return (long) group << Integer.SIZE | step;
    }

    @Override
    public Iterator<Tuple2<Long, byte[]>> call(Tuple2<Integer, Iterable<Tuple2<String, byte[]>>> blocks)
            throws IOException {
        int group = blocks._1();
        Map<Integer, List<StoredBatch.Entry>> events = new TreeMap<>();
        for (Tuple2<String, byte[]> block : blocks._2()) {
            events.computeIfAbsent(requireNonNull(partitions.get(block._1())), unused -> new ArrayList<>())
                    .addAll(StoredBatch.read(block._2()));
        }
        Cascades cascades = new Cascades(options);
        TableFolds fold = new TableFolds(
                cascades.mode(),
                groups.get(group).stream()
                        .filter(saved::containsKey)
                        .map(saved::get)
                        .toList());
        LogMerge.merge(events, fold::add);
        events.clear();

        cascades.checkReadsParents(fold.foreignKeys());
        List<Step> steps = fold.drain();
        List<Tuple2<Long, byte[]>> output = new ArrayList<>();
        Result result = new Result(
                group, new ArrayList<>(), fold.save(groups.get(group)), TableGroups.linksOf(fold.foreignKeys()));
        for (Step step : steps) {
            long id = idOf(group, result.steps.size());
            if (step instanceof Step.Rows rows) {
                NetRows writer = new NetRows(rows.structure(), bytes -> output.add(new Tuple2<>(id, bytes)));
                result.steps.add(new Outline(null, rows.structure(), writer.write(rows.changes())));
            } else if (step instanceof Step.Restructure restructure) {
                result.steps.add(new Outline(restructure, restructure.after(), NetRows.Tally.NONE));
            } else if (step instanceof Cascade cascade) {
                cascade.children().forEach(child -> cascades.refuse(child, cascade.table()));
            }
        }
        output.add(new Tuple2<>(RESULT, Parcels.pack(result)));
        return output.iterator();
    }

    /** What the driver learns of a group: its steps without their rows, and its part of the {@link SavedTables}. */
    record Result(int group, List<Outline> steps, Map<String, byte[]> folds, List<List<String>> foreignKeys)
            implements Serializable {}

    /** A step, which is one of rows if {@code restructure} is null, and the table after it. */
    record Outline(
            Step.@Nullable Restructure restructure,
            @Nullable TableStructure structure,
            NetRows.Tally tally) implements Serializable {
        TableId table() {
            return restructure != null
                    ? restructure.table()
                    : requireNonNull(structure).table();
        }
    }
}
