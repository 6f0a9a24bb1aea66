package dev.argand.train.builtin.loss;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;
import java.util.List;

/** The options that both cross-entropies take. */
public final class ClassOptions {
  public static final Option<List<Double>> WEIGHTS =
      Option.number("class-weights")
          .where(weight -> weight >= 0, "a number, 0 or more")
          .list()
          .orElse(List.of());

  public static final Option<Double> SMOOTHING =
      Option.number("label-smoothing")
          .where(part -> part >= 0 && part < 1, "a number from 0 to below 1")
          .orElse(0.0);

  private ClassOptions() {}

  /** Each class's weight; 1 unless they were given. */
  static Tensor weights(Loss.Sample sample, int classes) {
    List<Double> given = sample.get(WEIGHTS);
    if (!given.isEmpty() && given.size() != classes) {
      throw new ArgandException(
          "class-weights has " + given.size() + " values, but there are " + classes + " classes");
    }
    return Tensor.generateReal(Shape.of(classes), at -> given.isEmpty() ? 1 : given.get(at));
  }
}
