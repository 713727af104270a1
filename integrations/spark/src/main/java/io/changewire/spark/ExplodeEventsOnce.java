package io.changewire.spark;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.ArrayType;
import scala.runtime.AbstractPartialFunction;

/**
 * Keeps Spark from decoding a message just to learn whether it has events.
 *
 * <p>Before it explodes a column, Spark's optimizer adds the filter {@code size(column) > 0} and pushes that towards the
 * source, with a copy of the call that made the column, even across a shuffle. It does so only for a bare column, so
 * this rule wraps a column of events in a tag that does nothing. The tag is true, since events hold no floats.
 */
final class ExplodeEventsOnce extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.transformAllExpressions(new AbstractPartialFunction<Expression, Expression>() {
            @Override
            public boolean isDefinedAt(Expression expression) {
                return expression instanceof Generator
                        && expression instanceof UnaryExpression generator
                        && generator.child() instanceof Attribute column
                        && column.dataType() instanceof ArrayType array
                        && array.elementType().sameType(CdcEvents.EVENT);
            }

            @Override
            @SuppressWarnings("unchecked") // The result is an Expression, whatever its supertype B1.
            public <A1 extends Expression, B1> B1 applyOrElse(A1 expression, scala.Function1<A1, B1> otherwise) {
                if (!isDefinedAt(expression)) {
                    return otherwise.apply(expression);
                }
                return (B1) expression.mapChildren(KnownFloatingPointNormalized::new);
            }
        });
    }
}
