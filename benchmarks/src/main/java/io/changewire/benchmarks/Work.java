package io.changewire.benchmarks;

/** What a consumer does with each row. Every side also reads the row's table name. */
enum Work {
    TEXT("Every value as text"),
    TYPED("Every value typed"),
    /** The first, the middle and the last column of the row as it is now, or as it was deleted, as text. */
    THREE_COLUMNS("Three columns");

    final String title;

    Work(String title) {
        this.title = title;
    }
}
