package io.changewire.json.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into instances of a record or a bean.
 *
 * <pre>{@code
 * record Order(long orderId, BigDecimal total, Status status, LocalDateTime placed) {}
 *
 * Order order = RowBinder.bind(change.row(), Order.class);
 * }</pre>
 *
 * <p>A property takes the column of its name, or else the one that differs only in case, underscores, hyphens and
 * spaces. Other columns are not read. Jackson's annotations apply. A value binds only if nothing of it is lost, and
 * NULL or an absent column never binds to a primitive.
 *
 * <p>A binder is immutable and safe to share between threads. Making one is slow, so keep it.
 *
 * @param <T> the class that rows become
 */
public final class RowBinder<T> {
    private static final ClassValue<RowBinder<?>> DEFAULTS = new ClassValue<>() {
        @Override
        protected RowBinder<?> computeValue(Class<?> type) {
            return of(type);
        }
    };

    private final Class<T> type;
    private final ObjectMapper given;
    private final @Nullable ZoneId zone;
    private final RootClass root;

    private RowBinder(Class<T> type, ObjectMapper given, @Nullable ZoneId zone) {
        this.type = type;
        this.given = given;
        this.zone = zone;
        root = new RootClass(new ExactMapper(given, zone), given.constructType(type));
    }

    /** As {@code of(type).bind(row)}, with a binder that is kept for the class. */
    public static <T> T bind(RowImage row, Class<T> type) {
        return type.cast(DEFAULTS.get(type).bind(row));
    }

    /**
     * A binder for a class.
     *
     * @throws IllegalArgumentException if Jackson cannot build the class from named properties
     */
    public static <T> RowBinder<T> of(Class<T> type) {
        return of(type, new ObjectMapper());
    }

    /** A binder with the modules, mix-ins and naming of a mapper. The mapper is copied, and never changed. */
    public static <T> RowBinder<T> of(Class<T> type, ObjectMapper mapper) {
        return new RowBinder<>(type, mapper.copy(), null);
    }

    /**
     * This binder, taking DATE and DATETIME values to be on the clocks of a zone where a property needs an instant, as
     * a {@code java.util.Date} does, and giving a TIMESTAMP on those clocks to a {@code LocalDateTime}. A property's {@code @JsonFormat(timezone = ...)} comes first.
     */
    public RowBinder<T> withZone(ZoneId zone) {
        return new RowBinder<>(type, given, requireNonNull(zone, "zone"));
    }

    /**
     * A new object with the row's values. For an absent column, a record gets null and a bean keeps its initial value.
     *
     * @throws DecodeException if a value does not suit its property, or the class refuses it
     */
    public T bind(RowImage row) {
        requireNonNull(row, "The row is null: an insert has no before-image, and a delete no after-image");
        try {
            return type.cast(root.bind(row));
        } catch (DecodeException e) {
            throw e.in(row.schema().table()).inFormat(row.schema().format());
        }
    }

    @Override
    public String toString() {
        return "RowBinder[" + type.getName() + (zone == null ? "" : ", zone=" + zone) + "]";
    }
}
