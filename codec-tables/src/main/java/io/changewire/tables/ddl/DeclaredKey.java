package io.changewire.tables.ddl;

import io.changewire.tables.ForeignKey;

/**
 * A foreign key, with what the fold needs to follow DDL on it.
 *
 * @param name the constraint's name; empty if it is not known
 * @param isNamed whether DDL gave the name. Otherwise the server chose it, and servers choose differently.
 * @param doubt why the database may not have this foreign key; empty if it surely has
 */
public record DeclaredKey(ForeignKey key, String name, boolean isNamed, String doubt) {
    public DeclaredKey with(ForeignKey other) {
        return new DeclaredKey(other, name, isNamed, doubt);
    }

    public DeclaredKey named(String other) {
        return new DeclaredKey(key, other, isNamed, doubt);
    }

    public DeclaredKey doubted(String reason) {
        return new DeclaredKey(key, name, isNamed, reason);
    }
}
