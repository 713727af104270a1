package io.changewire.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import scala.Option;
import scala.Tuple3;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Adds two functions to a session that names this class in {@code spark.sql.extensions}.
 *
 * <ul>
 *   <li>{@code from_cdc(value, 'format', 'id BIGINT, ...' [, map(options)] [, key])} generates a row for each change,
 *       with its images as structs of the declared columns.
 *   <li>{@code cdc_events(value, 'format' [, map(options)] [, key])} gives an array of all of a message's events, with
 *       their images as maps of strings.
 * </ul>
 */
public final class ChangewireExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectFunction(
                new Tuple3<>(id(Signature.FROM_CDC), info(Signature.FROM_CDC), ChangewireExtensions::fromCdc));
        extensions.injectTableFunction(new Tuple3<>(
                id(Signature.FROM_CDC),
                info(Signature.FROM_CDC),
                arguments -> new Generate(
                        fromCdc(arguments), Seqs.of(), false, Option.empty(), Seqs.of(), new OneRowRelation())));
        extensions.injectFunction(new Tuple3<>(
                id(Signature.CDC_EVENTS),
                info(Signature.CDC_EVENTS),
                arguments -> Signature.CDC_EVENTS.call(Seqs.toList(arguments))));
        extensions.injectOptimizerRule(session -> new ExplodeEventsOnce());
        return BoxedUnit.UNIT;
    }

    private static Inline fromCdc(scala.collection.Seq<Expression> arguments) {
        return new Inline(Signature.FROM_CDC.call(Seqs.toList(arguments)));
    }

    private static FunctionIdentifier id(Signature function) {
        return new FunctionIdentifier(function.sqlName());
    }

    private static ExpressionInfo info(Signature function) {
        return new ExpressionInfo(
                ChangewireExtensions.class.getName(),
                null,
                function.sqlName(),
                function.usage(),
                "",
                "",
                "",
                "",
                "",
                "",
                "");
    }
}
