package dev.argand.train.builtin.loss;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import java.util.Map;

/** The mean of a user's formula. It is no service, since the formula is its name. */
public final class FormulaLoss extends EntryLoss {
  private final Formula formula;

  /** Refuses a formula with unknown names, or one that training could not change. */
  public FormulaLoss(String text) {
    super(text, "The mean of a formula");
    formula = Formula.parse(text);
    Domain real = Domain.REAL;
    var _ =
        formula.domain(Map.of("input", real, "prediction", real, "target", real, "error", real));
    if (!formula.variables().contains("prediction") && !formula.variables().contains("error")) {
      throw new ArgandException("the loss '" + text + "' uses neither prediction nor error");
    }
  }

  @Override
  public Terms terms(Sample sample) {
    Shape shape = sample.prediction().shape();
    Shape input = sample.input().shape();
    if (formula.variables().contains("input")
        && !input.equals(shape)
        && !input.equals(shape.with(0, 1))) {
      throw new ArgandException(
          "the loss '%s' reads the input entry by entry, but that has shape %s and the prediction %s"
              .formatted(name(), input, shape));
    }
    Node value =
        Node.map(
            formula,
            Map.of(
                "input", sample.input(),
                "prediction", sample.prediction(),
                "target", sample.target(),
                "error", sample.error()));
    if (value.domain() == Domain.COMPLEX) {
      throw new ArgandException("the loss '" + name() + "' can be complex; take abs or re of it");
    }
    return sample.meanOfEntries(value);
  }
}
