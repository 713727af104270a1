/** What a stream of events does to its tables: DDL as structure, and changes folded by key. */
module io.changewire.tables {
    requires transitive io.changewire;
    requires net.sf.jsqlparser;

    exports io.changewire.tables;
}
