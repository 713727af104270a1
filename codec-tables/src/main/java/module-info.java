/** What a stream of events does to its tables: DDL as structure, and changes folded by key. */
@SuppressWarnings("module") // The module that it exports to is built later.
module io.changewire.tables {
    requires transitive io.changewire;
    requires net.sf.jsqlparser;

    exports io.changewire.tables;
    exports io.changewire.tables.types to
            io.changewire.jdbc;
}
