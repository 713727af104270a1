package io.changewire.flink.table;

import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * What a task needs to read a table.
 *
 * @param source the same in all tasks that read the table for one job
 * @param columns the projected physical columns, which come first in each row
 * @param metadata the columns that follow them
 */
record ReadPlan(
        UUID source,
        ReadSettings settings,
        RowType columns,
        List<Metadata> metadata,
        TypeInformation<RowData> producedType)
        implements Serializable {}
