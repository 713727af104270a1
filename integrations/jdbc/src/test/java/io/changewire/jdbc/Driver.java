package io.changewire.jdbc;

import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;

/** Each driver, with the server that it is tried on. */
enum Driver {
    MARIADB(Server.MARIADB),
    MYSQL(Server.MARIADB),
    POSTGRESQL(Server.POSTGRESQL);

    final Server server;

    Driver(Server server) {
        this.server = server;
    }

    String url(Database database) {
        return this == MYSQL ? database.url().replace("jdbc:mariadb", "jdbc:mysql") : database.url();
    }
}
