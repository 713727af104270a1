package io.changewire.flink;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * What a task needs to read a table.
 *
 * @param columns the projected physical columns, which come first in each row
 * @param metadata the columns that follow them
 */
record ReadPlan(ReadSettings settings, RowType columns, List<Metadata> metadata, TypeInformation<RowData> producedType)
        implements Serializable {}
