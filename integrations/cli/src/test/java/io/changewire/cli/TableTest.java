package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    private static Run table(String input, Object... flags) {
        return Run.withInput(input, "decode", "--table", "--cell-width", flags.length == 0 ? 40 : flags[0], "-");
    }

    @Test
    void theRowsOfAWorkloadStandUnderTheirTablesWithChangesAsOldAndNew() {
        Run run = Run.of("decode", "--table", TestData.capture("basic", "canal-protobuf.frames"));

        assertThat(run.err()).isEmpty();
        assertThat(run.words())
                .containsSubsequence(
                        "-- schema-change basic.user: CREATE TABLE user (id INT NOT NULL PRIMARY KEY, name VARCHAR(32), age INT)",
                        "basic.user",
                        "id* name age",
                        "insert 5 lena NULL",
                        "update 3 mei → meilin 27",
                        "delete 5 lena NULL",
                        "basic.account",
                        "update 100 1 250.00 → 209.75 2024-03-01 09:30:00");
    }

    @Test
    void wideAndCombiningCharactersAreAligned() {
        String input = Samples.insert(1, "西安市") + Samples.insert(20, "e\u0301") + Samples.insert(300, "✅😀");
        String nameFirst = input.replaceAll("(\"id\":\"\\w+\"),(\"name\":\"[^\"]+\")", "$2,$1");

        assertThat(table(nameFirst).lines())
                .containsExactly(
                        "shop.items",
                        "          name    id*",
                        "  insert  西安市    1",
                        "  insert  e\u0301        20",
                        "  insert  ✅😀    300");
    }

    @Test
    void controlCharactersInValuesAndNamesStayText() {
        String input = Samples.insert(1, "a\u001B[2J\n\u009B\u202Eb")
                .replace("items", "t\\u001b]0;x\\u0007")
                .replace("\"name\"", "\"n\\r\"");

        assertThat(table(input).words())
                .containsExactly("shop.t\\u001B]0;x\\u0007", "id* n\\r", "insert 1 a\\u001B[2J\\n\\u009B\\u202Eb");
        assertThat(Run.withInput(input, "inspect", "-").text())
                .contains("t\\u001B]0;x\\u0007")
                .doesNotContain("\u001B", "\r");
    }

    @Test
    void textThatLooksLikeNullOrNothingIsQuoted() {
        String input =
                Samples.insert(1, "NULL") + Samples.insert(2, "") + Samples.insert(3, "?") + Samples.insert(4, "a ");

        assertThat(table(input).words())
                .endsWith("insert 1 \"NULL\"", "insert 2 \"\"", "insert 3 \"?\"", "insert 4 \"a \"");
    }

    @Test
    void aColumnThatWasNotLoggedIsAQuestionMark() {
        Run run = Run.of("decode", "--table", TestData.capture("minimal-image", "canal-protobuf.frames"));

        assertThat(run.words()).contains("update 1 ? ? → 5 ? ? ?", "delete 1 ? ? ? ? ?");
    }

    @Test
    void aLongValueIsCutUnlessTheWidthIsZero() {
        String input = Samples.insert(1, "西安市商品路") + Samples.insert(2, "123456");

        assertThat(table(input, 6).words()).endsWith("insert 1 西安…", "insert 2 123456");
        assertThat(table(input, 0).words()).contains("insert 1 西安市商品路");
    }

    @Test
    void pagesLoseNoRowAndShowNoneOfABadMessage() {
        Run run = table(Samples.inserts(1, 1234) + Samples.badValue());
        List<String> rows =
                run.words().stream().filter(line -> line.startsWith("insert")).toList();

        assertThat(run.status()).isEqualTo(1);
        assertThat(rows).hasSize(1234).endsWith("insert 1234 item 1234");
    }
}
