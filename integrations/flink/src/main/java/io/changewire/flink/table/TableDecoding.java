package io.changewire.flink.table;

import io.changewire.flink.row.FlinkTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.connector.format.ProjectableDecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Gathers what the planner pushes down into a {@link ReadPlan}.
 *
 * @param <R> the reader that the connector wants
 */
class TableDecoding<R> implements ProjectableDecodingFormat<R> {
    private final TableOptions options;
    private final Function<ReadPlan, R> newReader;
    private List<Metadata> metadata = List.of();

    TableDecoding(TableOptions options, Function<ReadPlan, R> newReader) {
        this.options = options;
        this.newReader = newReader;
    }

    @Override
    public R createRuntimeDecoder(DynamicTableSource.Context context, DataType physical, int[][] projections) {
        DataType projected = Projection.of(projections).project(physical);
        RowType columns = (RowType) projected.getLogicalType();
        // Refuses an unsupported type now, rather than on the cluster.
        FlinkTypes.checkSupported(columns);
        List<DataTypes.Field> produced = new ArrayList<>(DataType.getFields(projected));
        // A physical column can have a metadata key's name.
        metadata.forEach(column -> produced.add(DataTypes.FIELD("$metadata$" + column.key, column.type)));
        return newReader.apply(new ReadPlan(
                UUID.randomUUID(),
                options.forReading(),
                columns,
                metadata,
                context.createTypeInformation(DataTypes.ROW(produced))));
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        Map<String, DataType> types = new LinkedHashMap<>();
        Stream.of(Metadata.values()).forEach(column -> types.put(column.key, column.type));
        return types;
    }

    @Override
    public void applyReadableMetadata(List<String> keys) {
        metadata = keys.stream().map(Metadata::withKey).toList();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return options.mode().toFlink();
    }
}
