package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Registry;
import java.util.Arrays;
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

  /** The softmax over the channels or, where each is a decision of its own, the sigmoid. */
  public Tensor probabilities(Tensor logits) {
    int channels = logits.shape().get(1);
    if (decidesEach(channels)) {
      return Tensor.generateReal(logits.shape(), at -> 1 / (1 + Math.exp(-logits.re(at))))
          .to(logits.precision());
    }
    int positions = logits.shape().from(2).size();
    Tensor winners = decide(logits);
    Tensor.Builder shares = Tensor.builder(logits.shape(), Domain.REAL, logits.precision());
    double[] weights = new double[channels];
    for (int place = 0; place < winners.size(); place++) {
      int first = firstChannel(place, channels, positions);
      int winner = (int) winners.re(place);
      // Counting from the largest keeps the exponentials from overflowing.
      double top = logits.re(first + winner * positions);
      Arrays.setAll(weights, channel -> Math.exp(logits.re(first + channel * positions) - top));
      double total = Arrays.stream(weights).sum();
      for (int channel = 0; channel < channels; channel++) {
        shares.set(first + channel * positions, weights[channel] / total, 0);
      }
    }
    return shares.build();
  }

  private boolean decidesEach(int channels) {
    return channels == 1 || target == Loss.Target.BINARY;
  }

  /** The entry of channel 0 for a place among all samples and positions. */
  private static int firstChannel(int place, int channels, int positions) {
    return place / positions * channels * positions + place % positions;
  }

  /**
   * The index of the largest output, as [samples, 1, *space]. Under a binary loss, or if there is
   * only one, each output is a decision of its own, and the shape stays.
   */
  public Tensor decide(Tensor outputs) {
    int channels = outputs.shape().get(1);
    if (decidesEach(channels)) {
      return Tensor.generateReal(outputs.shape(), at -> outputs.re(at) > threshold ? 1 : 0);
    }
    int positions = outputs.shape().from(2).size();
    return Tensor.generateReal(
        outputs.shape().with(1, 1),
        at -> {
          int first = firstChannel(at, channels, positions);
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
