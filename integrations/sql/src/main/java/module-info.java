/** The rules by which change events become the rows of a declared SQL table, in any engine. */
module io.changewire.sql {
    requires transitive io.changewire;

    exports io.changewire.sql;
}
