package io.changewire.canal;

import com.alibaba.otter.canal.protocol.CanalEntry.Column;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.Pair;
import com.alibaba.otter.canal.protocol.CanalEntry.RowChange;
import com.alibaba.otter.canal.protocol.CanalEntry.RowData;
import com.alibaba.otter.canal.protocol.CanalEntry.TransactionBegin;
import com.alibaba.otter.canal.protocol.CanalPacket.Messages;
import com.alibaba.otter.canal.protocol.CanalPacket.Packet;
import com.google.protobuf.WireFormat;
import java.util.Set;

/** The tags of Canal's fields. The compiler copies these constants in, so Canal's classes are never loaded. */
final class Tags {
    private static final int VARINT = WireFormat.WIRETYPE_VARINT;
    private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

    static final int PACKET_MAGIC = Packet.MAGIC_NUMBER_FIELD_NUMBER << 3 | VARINT;
    static final int PACKET_VERSION = Packet.VERSION_FIELD_NUMBER << 3 | VARINT;
    static final int PACKET_TYPE = Packet.TYPE_FIELD_NUMBER << 3 | VARINT;
    static final int PACKET_COMPRESSION = Packet.COMPRESSION_FIELD_NUMBER << 3 | VARINT;
    static final int PACKET_BODY = Packet.BODY_FIELD_NUMBER << 3 | BYTES;

    static final int MESSAGES_BATCH_ID = Messages.BATCH_ID_FIELD_NUMBER << 3 | VARINT;
    static final int MESSAGES_ENTRY = Messages.MESSAGES_FIELD_NUMBER << 3 | BYTES;

    static final int ENTRY_HEADER = Entry.HEADER_FIELD_NUMBER << 3 | BYTES;
    static final int ENTRY_TYPE = Entry.ENTRYTYPE_FIELD_NUMBER << 3 | VARINT;
    static final int ENTRY_STORE_VALUE = Entry.STOREVALUE_FIELD_NUMBER << 3 | BYTES;

    static final int HEADER_VERSION = Header.VERSION_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_FILE = Header.LOGFILENAME_FIELD_NUMBER << 3 | BYTES;
    static final int HEADER_OFFSET = Header.LOGFILEOFFSET_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_SERVER_ID = Header.SERVERID_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_ENCODING = Header.SERVERENCODE_FIELD_NUMBER << 3 | BYTES;
    static final int HEADER_TIME = Header.EXECUTETIME_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_SOURCE_TYPE = Header.SOURCETYPE_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_DATABASE = Header.SCHEMANAME_FIELD_NUMBER << 3 | BYTES;
    static final int HEADER_TABLE = Header.TABLENAME_FIELD_NUMBER << 3 | BYTES;
    static final int HEADER_EVENT_LENGTH = Header.EVENTLENGTH_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_EVENT_TYPE = Header.EVENTTYPE_FIELD_NUMBER << 3 | VARINT;
    static final int HEADER_PROP = Header.PROPS_FIELD_NUMBER << 3 | BYTES;
    static final int HEADER_GTID = Header.GTID_FIELD_NUMBER << 3 | BYTES;

    static final int CHANGE_TABLE_ID = RowChange.TABLEID_FIELD_NUMBER << 3 | VARINT;
    static final int CHANGE_EVENT_TYPE = RowChange.EVENTTYPE_FIELD_NUMBER << 3 | VARINT;
    static final int CHANGE_IS_DDL = RowChange.ISDDL_FIELD_NUMBER << 3 | VARINT;
    static final int CHANGE_SQL = RowChange.SQL_FIELD_NUMBER << 3 | BYTES;
    static final int CHANGE_ROW = RowChange.ROWDATAS_FIELD_NUMBER << 3 | BYTES;
    static final int CHANGE_PROP = RowChange.PROPS_FIELD_NUMBER << 3 | BYTES;
    static final int CHANGE_DDL_DATABASE = RowChange.DDLSCHEMANAME_FIELD_NUMBER << 3 | BYTES;

    static final int ROW_BEFORE = RowData.BEFORECOLUMNS_FIELD_NUMBER << 3 | BYTES;
    static final int ROW_AFTER = RowData.AFTERCOLUMNS_FIELD_NUMBER << 3 | BYTES;

    static final int COLUMN_INDEX = Column.INDEX_FIELD_NUMBER << 3 | VARINT;
    static final int COLUMN_SQL_TYPE = Column.SQLTYPE_FIELD_NUMBER << 3 | VARINT;
    static final int COLUMN_NAME = Column.NAME_FIELD_NUMBER << 3 | BYTES;
    static final int COLUMN_IS_KEY = Column.ISKEY_FIELD_NUMBER << 3 | VARINT;
    static final int COLUMN_UPDATED = Column.UPDATED_FIELD_NUMBER << 3 | VARINT;
    static final int COLUMN_IS_NULL = Column.ISNULL_FIELD_NUMBER << 3 | VARINT;
    static final int COLUMN_VALUE = Column.VALUE_FIELD_NUMBER << 3 | BYTES;
    static final int COLUMN_MYSQL_TYPE = Column.MYSQLTYPE_FIELD_NUMBER << 3 | BYTES;

    // TransactionEnd has the first two, under the same numbers.
    static final int TRANSACTION_ID = TransactionBegin.TRANSACTIONID_FIELD_NUMBER << 3 | BYTES;
    static final int TRANSACTION_PROP = TransactionBegin.PROPS_FIELD_NUMBER << 3 | BYTES;
    static final int TRANSACTION_THREAD_ID = TransactionBegin.THREADID_FIELD_NUMBER << 3 | VARINT;

    static final int PAIR_KEY = Pair.KEY_FIELD_NUMBER << 3 | BYTES;
    static final int PAIR_VALUE = Pair.VALUE_FIELD_NUMBER << 3 | BYTES;

    static final Set<Integer> OF_HEADER = Set.of(
            HEADER_VERSION,
            HEADER_FILE,
            HEADER_OFFSET,
            HEADER_SERVER_ID,
            HEADER_ENCODING,
            HEADER_TIME,
            HEADER_SOURCE_TYPE,
            HEADER_DATABASE,
            HEADER_TABLE,
            HEADER_EVENT_LENGTH,
            HEADER_EVENT_TYPE,
            HEADER_PROP,
            HEADER_GTID);

    private Tags() {}
}
