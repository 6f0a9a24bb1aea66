package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Registry;
import java.util.Map;

/**
 * How a network's outputs, [samples, channels, *space], turn into classes.
 *
 * @param target what its loss takes
 * @param threshold the output above which a decision between two classes is for the second
 */
public record Logits(Loss.Target target, double threshold) {
  /** For a model's training settings; the outputs of a last sigmoid are probabilities. */
  public static Logits of(Map<String, Object> train, Registry registry, boolean endsInSigmoid) {
    String name = PlainData.canonical(train.getOrDefault("loss", "").toString());
    return new Logits(target(name, registry), endsInSigmoid ? 0.5 : 0);
  }

  /** The built-in losses come with the trainer, which an application that only predicts lacks. */
  private static Loss.Target target(String loss, Registry registry) {
    return switch (loss) {
      case "cross-entropy" -> Loss.Target.CLASSES;
      case "binary-cross-entropy" -> Loss.Target.BINARY;
      case "", "mse" -> Loss.Target.VALUES;
      default -> {
        try {
          yield registry.loss(loss).target();
        } catch (ArgandException _) {
          yield Loss.Target.VALUES;
        }
      }
    };
  }

  /** Whether the targets are class labels. */
  public boolean classifies() {
    return target != Loss.Target.VALUES;
  }

  /**
   * The index of the largest output, as [samples, 1, *space]. Under a binary loss, or if there is
   * only one, each output is a decision of its own, and the shape stays.
   */
  public Tensor decide(Tensor outputs) {
    int channels = outputs.shape().get(1);
    if (channels == 1 || target == Loss.Target.BINARY) {
      return Tensor.generateReal(outputs.shape(), at -> outputs.re(at) > threshold ? 1 : 0);
    }
    int positions = outputs.shape().from(2).size();
    return Tensor.generateReal(
        outputs.shape().with(1, 1),
        at -> {
          int first = at / positions * channels * positions + at % positions;
          int best = 0;
          for (int channel = 1; channel < channels; channel++) {
            if (outputs.re(first + channel * positions) > outputs.re(first + best * positions)) {
              best = channel;
            }
          }
          return best;
        });
  }
}
