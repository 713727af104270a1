package io.changewire.cli.export;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Adds names to each row's list of absent columns. A reader that joins a table's files shows NULL for a column that a
 * file lacks, so the lists must name those columns too.
 */
final class AbsentNames {
    private final List<byte[]> added;

    AbsentNames(List<String> names) {
        added = names.stream().map(name -> name.getBytes(UTF_8)).toList();
    }

    Values addTo(Values lists) {
        Values names = lists.children().get(0);
        int[] listEnds = lists.offsets();
        int[] nameEnds = names.offsets();
        int count = Math.toIntExact(names.size() + (long) lists.size() * added.size());
        ByteBuffer newListEnds = offsets(lists.size());
        ByteBuffer newNameEnds = offsets(count);
        long addedBytes = added.stream().mapToLong(name -> name.length).sum();
        ByteBuffer text = ByteBuffer.allocate(Math.toIntExact(nameEnds[names.size()] + lists.size() * addedBytes));
        for (int row = 0; row < lists.size(); row++) {
            for (int name = listEnds[row]; name < listEnds[row + 1]; name++) {
                text.put(names.data().slice(nameEnds[name], nameEnds[name + 1] - nameEnds[name]));
                newNameEnds.putInt(text.position());
            }
            for (byte[] name : added) {
                newNameEnds.putInt(text.put(name).position());
            }
            newListEnds.putInt(listEnds[row + 1] + (row + 1) * added.size());
        }
        byte[] allValid = new byte[(count + Byte.SIZE - 1) / Byte.SIZE];
        Arrays.fill(allValid, (byte) -1);
        List<ByteBuffer> ofNames = List.of(ByteBuffer.wrap(allValid), newNameEnds.flip(), text.flip());
        Values longer = new Values(
                lists.field(),
                lists.size(),
                0,
                List.of(lists.validity(), newListEnds.flip()),
                List.of(new Values(names.field(), count, 0, ofNames, List.of())));
        // The writers read columns that are packed.
        return Values.unpack(List.of(lists.field()), Values.pack(List.of(longer)))
                .get(0);
    }

    private static ByteBuffer offsets(int values) {
        return ByteBuffer.allocate(Math.multiplyExact(values + 1, Integer.BYTES))
                .order(LITTLE_ENDIAN)
                .putInt(0);
    }
}
