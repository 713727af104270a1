package io.changewire.examples.cache;

import java.math.BigDecimal;
import java.time.LocalDateTime;

/** A row of the table {@code account}, whose columns are id, user_id, balance and opened. */
public record Account(long id, int userId, BigDecimal balance, LocalDateTime opened) {}
