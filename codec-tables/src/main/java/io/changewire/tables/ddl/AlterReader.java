package io.changewire.tables.ddl;

import static java.util.Objects.requireNonNullElse;

import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.SetDefault;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.sf.jsqlparser.statement.alter.AlterExpression;
import net.sf.jsqlparser.statement.alter.AlterOperation;
import org.jspecify.annotations.Nullable;

/** Collects the clauses of one statement, which all apply at once, and gives changes that apply one after another. */
final class AlterReader {
    /** The first words of the clauses that change no column, key or row. */
    private static final List<String[]> HARMLESS = phrases("""
            add index, add key, add fulltext, add spatial, add vector index, add vector key, add unique, add foreign, \
            add check, add constraint, add partition, add period for, add supplemental log, drop index, drop key, \
            drop foreign, drop check, drop constraint, drop unique, drop period for, drop supplemental log, alter index, \
            alter key, alter check, alter constraint, rename index, rename key, rename constraint, rename partition, \
            algorithm, lock, force, order by, enable, disable, with validation, without validation, partition by, \
            remove partitioning, reorganize, coalesce, analyze, check, optimize, rebuild, repair, upgrade, engine, \
            auto_increment, comment, default, character set, char set, charset, collate, convert to, row_format, \
            key_block_size, avg_row_length, max_rows, min_rows, pack_keys, checksum, delay_key_write, stats_persistent, \
            stats_auto_recalc, stats_sample_pages, compression, encryption, encrypted, encryption_key_id, tablespace, \
            page_compressed, page_compression_level, page_checksum, transactional, autoextend_size, secondary_engine, \
            secondary_load, secondary_unload, engine_attribute, storage, move, shrink, replica identity, owner to""");

    private final TableId table;
    private final List<Clause> drops = new ArrayList<>();
    private final List<Clause> renames = new ArrayList<>();
    private final List<Clause> others = new ArrayList<>();
    private @Nullable Clause keyChange;
    private boolean addsUniqueKey;

    AlterReader(TableId table) {
        this.table = table;
    }

    private static List<String[]> phrases(String list) {
        return Arrays.stream(list.split(", ")).map(phrase -> phrase.split(" ")).toList();
    }

    void read(String clause) {
        SqlWords words = words(clause);
        if (words.isAt("add", "modify", "drop")) {
            String verb = words.token();
            words.skip();
            words.take("column");
            String condition = words.take("if", "not", "exists") ? " IF NOT EXISTS " : " ";
            if (words.take("(")) {
                SqlParts.split(words).forEach(part -> readOne(verb + condition + part));
                return;
            }
        }
        readOne(clause);
    }

    private void readOne(String clause) {
        if (drops.size() + renames.size() + others.size() > SqlParts.MAX_PARTS) {
            throw SqlParts.tooMany();
        }
        addsUniqueKey |= mentions(clause, "unique") || mentions(clause, "primary");
        if (dropsKeyAsIndex(words(clause))) {
            dropKey();
        } else if (!isHarmless(clause)) {
            checkIsAboutColumns(words(clause));
            read(new ParsedClause(clause, table));
        }
    }

    private SqlWords words(String clause) {
        return SqlWords.of(clause, table);
    }

    private boolean mentions(String clause, String... phrase) {
        SqlWords words = words(clause);
        for (; words.hasMore(); words.skip()) {
            if (words.take(phrase)) {
                return true;
            }
        }
        return false;
    }

    private boolean dropsKeyAsIndex(SqlWords words) {
        if (!Producers.isMySql(table) || !words.take("drop") || !words.takeAny("index", "key", "constraint")) {
            return false;
        }
        words.take("if", "exists");
        return words.name().equalsIgnoreCase("primary");
    }

    private boolean isHarmless(String clause) {
        SqlWords words = words(clause);
        return HARMLESS.stream().anyMatch(words::take)
                && !mentions(clause, "primary", "key")
                && !mentions(clause, "set", "binary")
                && !mentions(clause, "versioning")
                // The rows whose values a new list lacks are deleted.
                && !(mentions(clause, "reorganize") && mentions(clause, "values", "in"));
    }

    private static void checkIsAboutColumns(SqlWords words) {
        boolean hasVerb = words.takeAny("add", "drop", "modify", "change", "alter", "rename") || words.take("truncate");
        if (!hasVerb || words.take("system", "versioning")) {
            throw new UnreadableException("one of its clauses can change rows, as the exchange of a partition does");
        }
    }

    private void read(ParsedClause clause) {
        AlterExpression parsed = clause.expression;
        boolean conditional = clause.isConditional();
        switch (parsed.getOperation()) {
            case ADD, MODIFY, CHANGE -> define(clause);
            case ALTER -> alterColumn(clause);
            case DROP ->
                drops.add(new Clause(new DropColumn(table, clause.unmask(parsed.getColumnName())), conditional));
            case RENAME -> rename(clause, clause.unmask(parsed.getColumnName()));
            case DROP_PRIMARY_KEY -> dropKey();
            case DROP_PARTITION, TRUNCATE_PARTITION -> {
                List<String> names = requireNonNullElse(parsed.getPartitions(), List.of("ALL"));
                others.add(Clause.of(
                        names.size() == 1 && names.get(0).equalsIgnoreCase("all")
                                ? new TruncateTable(table)
                                : new RemovePartition(
                                        table,
                                        names.stream().map(clause::unmask).toList())));
            }
            default -> throw new UnreadableException("the effect of one of its clauses is not known");
        }
    }

    private void define(ParsedClause clause) {
        AlterExpression parsed = clause.expression;
        if (parsed.getPkColumns() != null) {
            setKey(parsed.getPkColumns().stream().map(clause::unmask).toList(), clause);
            return;
        }
        if (parsed.getColDataTypeList() == null || parsed.getColDataTypeList().size() != 1) {
            throw new UnreadableException("the parser does not take one of its clauses for a column");
        }
        ColumnReader definition = new ColumnReader(parsed.getColDataTypeList().get(0), clause);
        TableColumn column = definition.column();
        if (parsed.getOperation() != AlterOperation.ADD) {
            if (definition.isGenerated()) {
                throw new UnreadableException("it computes the values of a generated column anew");
            }
            // Other databases keep the default that a clause does not repeat.
            column = clause.isMySql ? column : TableColumn.of(column.name(), column.type());
        }
        if (parsed.getOperation() == AlterOperation.CHANGE) {
            rename(clause, column.name());
        }
        TableChange change = parsed.getOperation() == AlterOperation.ADD
                ? new AddColumn(table, column, definition.place())
                : new ModifyColumn(table, column, definition.place());
        others.add(new Clause(change, clause.isConditional()));
        if (definition.isKey()) {
            setKey(List.of(column.name()), clause);
        }
    }

    private void alterColumn(ParsedClause clause) {
        AlterExpression parsed = clause.expression;
        if (parsed.getColumnSetDefaultList() != null) {
            AlterExpression.ColumnSetDefault set =
                    parsed.getColumnSetDefaultList().get(0);
            String sql = clause.restore(set.getDefaultValue(), "\\\\");
            others.add(
                    new Clause(new SetDefault(table, clause.unmask(set.getColumnName()), sql), clause.isConditional()));
        } else if (parsed.getColumnDropDefaultList() != null) {
            String name = clause.unmask(parsed.getColumnDropDefaultList().get(0).getColumnName());
            others.add(new Clause(new SetDefault(table, name, null), clause.isConditional()));
        } else if (parsed.getColDataTypeList() != null) {
            define(clause);
        } else if (parsed.getColumnSetVisibilityList() == null) {
            throw new UnreadableException("the effect of one of its clauses is not known");
        }
    }

    private void rename(ParsedClause clause, String to) {
        String name = clause.unmask(clause.expression.getColumnOldName());
        if (!name.equals(to)) {
            renames.add(new Clause(new RenameColumn(table, name, to), clause.isConditional()));
        }
    }

    private void setKey(List<String> key, ParsedClause clause) {
        keyChange = new Clause(new ChangeKey(table, key), clause.isConditional() && keyChange == null);
    }

    private void dropKey() {
        keyChange = Clause.of(keyChange == null ? new ChangeKey(table, List.of()) : keyChange.change());
    }

    boolean addsUniqueKey() {
        return addsUniqueKey;
    }

    /** The changes in a new list. A dropped or renamed column goes by its old name, and every other clause by the new. */
    List<Clause> clauses() {
        List<Clause> clauses = new ArrayList<>(drops);
        clauses.addAll(renamesInTurn());
        clauses.addAll(others);
        if (keyChange != null) {
            clauses.add(keyChange);
        }
        return clauses;
    }

    /** A column that takes the name of another that is renamed, as in a swap, waits under a third name. */
    private List<Clause> renamesInTurn() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        renames.forEach(clause -> taken.add(((RenameColumn) clause.change()).name()));
        List<Clause> first = new ArrayList<>();
        List<Clause> last = new ArrayList<>();
        for (Clause clause : renames) {
            RenameColumn rename = (RenameColumn) clause.change();
            taken.remove(rename.name());
            if (taken.contains(rename.to())) {
                String meanwhile = "changewire_renaming_" + last.size();
                first.add(new Clause(new RenameColumn(table, rename.name(), meanwhile), clause.conditional()));
                last.add(new Clause(new RenameColumn(table, meanwhile, rename.to()), clause.conditional()));
            } else {
                first.add(clause);
            }
        }
        first.addAll(last);
        return first;
    }

    /** The table that the clauses define, if they are the elements of a CREATE TABLE. */
    TableStructure structure() {
        try {
            List<TableColumn> columns = others.stream()
                    .map(clause -> ((AddColumn) clause.change()).column())
                    .toList();
            TableStructure keyless = new TableStructure(table, columns, List.of(), true);
            List<String> written = keyChange == null ? List.of() : ((ChangeKey) keyChange.change()).key();
            List<String> key = written.stream()
                    .map(name -> keyless.column(name).name())
                    .distinct()
                    .toList();
            return new TableStructure(table, Defaults.underKey(columns, key), key, true);
        } catch (IllegalArgumentException e) {
            throw new UnreadableException("it has a column twice, or a key of a column that it lacks");
        }
    }
}
