package io.changewire;

import java.io.Serializable;

/**
 * Something that happened in a database's log.
 *
 * <p>Events are immutable, safe to share between threads and equal by value. They never point into the buffer that
 * they were decoded from. Java serialization stores them in the versioned form of {@link EventSerializer}.
 */
public sealed interface ChangeEvent extends Serializable
        permits RowChange, SchemaChange, Truncate, Statement, TransactionMark, Heartbeat {

    /** Which of the permitted classes this is, for use in a {@code switch}. */
    Kind kind();

    /** The table that it concerns; {@link TableId#UNKNOWN} for a transaction mark and a heartbeat. */
    default TableId table() {
        return TableId.UNKNOWN;
    }

    /** When and where in the log it happened. */
    Source source();

    /**
     * Whether a copy of the tables stays right without this event. That is so of a transaction mark, a heartbeat, and a
     * statement that only accompanies its rows.
     */
    default boolean changesNothing() {
        return this instanceof TransactionMark
                || this instanceof Heartbeat
                || (this instanceof Statement statement && !statement.rowsMissing());
    }

    /** One constant for each class of event. */
    enum Kind {
        /** A {@link RowChange}. */
        ROW,
        /** A {@link SchemaChange}. */
        SCHEMA_CHANGE,
        /** A {@link Truncate}. */
        TRUNCATE,
        /** A {@link Statement}. */
        STATEMENT,
        /** A {@link TransactionMark}. */
        TRANSACTION,
        /** A {@link Heartbeat}. */
        HEARTBEAT
    }
}
