package io.changewire.jdbc;

import io.changewire.TableId;
import io.changewire.tables.Fold;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a job knows of its tables. It is stored in parts, so that DDL on one of thousands of tables rewrites little. */
final class SavedState {
    private static final int PARTS_OF_FOLD = 256;
    private static final int PART_OF_NULLS = -1;

    final Fold fold;
    final AssumedNulls nulls;
    private final Set<Integer> changed = new HashSet<>();

    /** {@code parts} are in the order in which they were saved, since the fold remembers only its latest statements. */
    SavedState(Map<Integer, byte[]> parts) {
        Map<Integer, byte[]> ofFold = new LinkedHashMap<>(parts);
        nulls = new AssumedNulls(ofFold.remove(PART_OF_NULLS));
        try {
            fold = Fold.restore(List.copyOf(ofFold.values()));
        } catch (IOException e) {
            throw Ledger.unreadable(e);
        }
    }

    /** Has a table saved, whether or not the fold asks for that. */
    void noteChanged(TableId table) {
        changed.add(partOf(table));
    }

    /** The parts that have changed since the last call. Drain the fold first. */
    Map<Integer, byte[]> changes() {
        fold.unsavedTables().forEach(this::noteChanged);
        Map<Integer, byte[]> parts = new HashMap<>();
        changed.forEach(part -> parts.put(part, fold.save(table -> partOf(table) == part)));
        changed.clear();
        nulls.saveIfChanged().ifPresent(saved -> parts.put(PART_OF_NULLS, saved));
        return parts;
    }

    /** A string's hash is specified, so a table stays in its part in every release. */
    private static int partOf(TableId table) {
        return Math.floorMod(
                table.database().hashCode() * 961
                        + table.schema().hashCode() * 31
                        + table.name().hashCode(),
                PARTS_OF_FOLD);
    }
}
