package io.changewire.internal.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The parsers that work on words give what the JDK's do. */
class QuickParsersTest {
    private final Random random = new Random(1);

    @Test
    void datesOfEveryYearAreCountedAsTheJdkCountsThem() {
        LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
        List<LocalDateTime> wrong = new ArrayList<>();
        for (LocalDate day = LocalDate.of(0, 1, 1); day.getYear() <= 9999; day = day.plusDays(1 + random.nextInt(12))) {
            LocalDateTime time = day.atStartOfDay().plus(random.nextLong(Temporals.MICROS_PER_DAY), ChronoUnit.MICROS);
            byte[] text = TemporalText.of(time, 0).getBytes(US_ASCII);
            if (Temporals.localMicros(text, 0, text.length) != ChronoUnit.MICROS.between(epoch, time)
                    || Temporals.dateMicros(text, 0, Temporals.DATE_LENGTH)
                            != day.toEpochDay() * Temporals.MICROS_PER_DAY) {
                wrong.add(time);
            }
        }

        assertThat(wrong).isEmpty();
    }

    @Test
    void timesPrintAsTheJdksFormatterPrintsThem() {
        for (int i = 0; i < 2000; i++) {
            int scale = i % 10;
            long unit = (long) Math.pow(10, 9 - scale);
            LocalDateTime time = LocalDateTime.ofEpochSecond(
                    random.nextLong() >> (24 + random.nextInt(8)),
                    (int) (random.nextInt(1_000_000_000) / unit * unit),
                    UTC);
            String clock =
                    time.format(DateTimeFormatter.ofPattern("HH:mm:ss" + (scale == 0 ? "" : "." + "S".repeat(scale))));

            assertThat(TemporalText.of(time, scale)).isEqualTo(time.toLocalDate() + " " + clock);
            assertThat(TemporalText.of(Duration.between(time.toLocalTime(), LocalTime.MIN), scale))
                    .isEqualTo("-" + clock);
        }
    }

    @Test
    void decimalsOfEveryLengthAndScaleAreExact() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal value = BigDecimal.valueOf(random.nextLong() >> random.nextInt(Long.SIZE), random.nextInt(12));
            byte[] text = (value.toPlainString() + "999").getBytes(US_ASCII);

            assertThat(Decimals.parse(text, 0, text.length - 3)).isEqualTo(value);
        }
    }
}
