package io.changewire.examples.cache;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.json.bind.RowBinder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Caches each user's accounts, and forgets them when one changes. It evicts rather than updates, so listener threads
 * may hand it messages in any order, and twice.
 */
public final class AccountCache {
    /** All that eviction needs of a row. Binding the whole account would fail where other columns were not logged. */
    record Owner(int userId) {}

    // One decoder and one binder serve every thread.
    private final ChangeDecoder decoder = Codecs.decoder("canal-json", Map.of("include-tables", "basic\\.account"));
    private final RowBinder<Owner> binder = RowBinder.of(Owner.class);

    private final ConcurrentMap<Integer, List<Account>> byUser = new ConcurrentHashMap<>();
    private final IntFunction<List<Account>> database;

    /** A cache in front of a query for a user's accounts. */
    public AccountCache(IntFunction<List<Account>> database) {
        this.database = database;
    }

    public List<Account> accountsOf(int userId) {
        return byUser.computeIfAbsent(userId, database::apply);
    }

    /** What each listener thread calls. */
    public void onMessage(byte[] message) {
        try {
            decoder.decode(message).forEach(this::evict);
        } catch (DecodeException e) {
            byUser.clear(); // Any row may have changed.
            throw e;
        }
    }

    private void evict(ChangeEvent event) {
        if (event instanceof RowChange change && !(change.operation() == Operation.UPDATE && change.before() == null)) {
            // An update can move an account to another user, so both images count.
            Stream.of(change.before(), change.after())
                    .filter(Objects::nonNull)
                    .map(binder::bind)
                    .forEach(owner -> byUser.remove(owner.userId()));
        } else if (!event.changesNothing()) {
            byUser.clear();
        }
    }

    @Override
    public String toString() {
        return "AccountCache[" + byUser.size() + " users]";
    }
}
