package dev.argand.nn;

import dev.argand.core.Tensor;
import dev.argand.core.plugin.Options.PlainData;

/** The outputs of a classifier, as [samples, classes, *space]. */
public final class Logits {
  private Logits() {}

  /**
   * The classes that a model's logits stand for. Under {@code binary-cross-entropy} each logit is a
   * decision of its own, and the shape stays; otherwise they are those of {@link #decide(Tensor)}.
   */
  public static Tensor decide(Model model, Tensor logits) {
    return areBinary(model)
        ? Tensor.generateReal(logits.shape(), at -> logits.re(at) > 0 ? 1 : 0)
        : decide(logits);
  }

  /**
   * The class of the largest logit, as [samples, 1, *space]; for one logit, whether it is positive.
   */
  public static Tensor decide(Tensor logits) {
    int channels = logits.shape().get(1);
    int positions = logits.shape().from(2).size();
    return Tensor.generateReal(
        logits.shape().with(1, 1),
        at -> {
          int first = at / positions * channels * positions + at % positions;
          int best = 0;
          for (int channel = 1; channel < channels; channel++) {
            if (logits.re(first + channel * positions) > logits.re(first + best * positions)) {
              best = channel;
            }
          }
          return channels == 1 && logits.re(first) > 0 ? 1 : best;
        });
  }

  /** Whether a model's targets are class labels. */
  public static boolean classifies(Model model) {
    String loss = model.train().getOrDefault("loss", "").toString();
    return PlainData.canonical(loss).endsWith("cross-entropy");
  }

  static boolean areBinary(Model model) {
    String loss = model.train().getOrDefault("loss", "").toString();
    return PlainData.canonical(loss).equals("binary-cross-entropy");
  }
}
