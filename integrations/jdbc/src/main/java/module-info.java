/** Keeps a copy of the changed tables in a database. */
module io.changewire.jdbc {
    requires transitive io.changewire;
    requires transitive io.changewire.tables;
    requires transitive java.sql;

    exports io.changewire.jdbc;

    uses java.sql.Driver;
}
