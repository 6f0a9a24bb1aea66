package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Warnings;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.train.graph.FrozenNetworkLoss;

/**
 * A frozen amplifier model behind the network that is trained, so that the two together multiply a
 * signal by a gain. The trained network ends in a limiter, which keeps the amplifier's drive inside
 * the amplitudes that its model has seen.
 *
 * @param amplifier the amplifier's model. Any inputs beside its signal, such as a power level, are
 *     the predistorter's of the same names
 * @param gain the linear gain of the whole
 * @param limit the largest amplitude that drives the amplifier
 */
public record Predistortion(Network amplifier, double gain, double limit) {
  /** Leaves room for rounding in single precision. */
  private static final double INSIDE = 1 - 1e-6;

  /** Checks the amplifier and the numbers. */
  public Predistortion {
    checkSignal(amplifier, "the amplifier");
    amplifier.requireScales();
    if (!(gain > 0 && limit > 0 && Double.isFinite(gain + limit))) {
      throw new ArgandException("the gain " + gain + " and limit " + limit + " must be above 0");
    }
  }

  /** At the gain that takes the amplifier's measured peak input to its measured peak output. */
  public static Predistortion of(Network amplifier) {
    if (amplifier.inputPeak().isEmpty()) {
      throw new ArgandException(
          "the amplifier's model does not record its peaks; it must be one that was trained");
    }
    if (amplifier.predistortionGain().isPresent()) {
      Warnings.log(
          Predistortion.class,
          "the amplifier's model was itself trained as a predistorter; are the two models swapped?");
    }
    double limit = amplifier.inputPeak().orElseThrow();
    return new Predistortion(amplifier, amplifier.targetPeak().orElseThrow() / limit, limit);
  }

  /** This chain at another gain. */
  public Predistortion atGain(double other) {
    return new Predistortion(amplifier, other, limit);
  }

  /** This chain at the gain that a predistorter was trained for, if it was. */
  public Predistortion asTrained(Network predistorter) {
    return atGain(predistorter.predistortionGain().orElse(gain));
  }

  void checkFits(Network predistorter) {
    checkSignal(predistorter, "the predistorter");
    Bundle wanted = amplifier.inputBundle();
    if (predistorter.trace().output().domain() != wanted.lead().domain()) {
      throw new ArgandException("the predistorter and the amplifier must both be real or complex");
    }
    Bundle offered = predistorter.inputBundle();
    for (Bundle.Slot slot : wanted.slots()) {
      if (!slot.equals(wanted.lead())
          && offered.slots().stream()
              .filter(own -> !own.equals(offered.lead()))
              .noneMatch(own -> isAlike(own, slot))) {
        throw new ArgandException(
            "the amplifier also takes '%s', %s %s, so the predistorter must have that input too, though it need not read it"
                .formatted(slot.name(), slot.domain(), slot.shape()));
      }
    }
  }

  private static boolean isAlike(Bundle.Slot a, Bundle.Slot b) {
    return a.name().equals(b.name())
        && a.domain() == b.domain()
        && a.channels() == b.channels()
        && a.isSpatial() == b.isSpatial();
  }

  private static void checkSignal(Network network, String what) {
    if (network.inputBundle().isFlat() || !network.outputBundle().isSingle()) {
      throw new ArgandException(what + " must have one output, and its input signals one length");
    }
    Bundle.Slot input = network.inputBundle().lead();
    Node output = network.trace().output();
    if (input.shape().rank() != 2
        || input.shape().get(0) != 1
        || !output.shape().equals(input.shape())
        || output.domain() != input.domain()) {
      throw new ArgandException(
          "%s must turn a signal of one channel into the like, not %s %s into %s %s"
              .formatted(what, input.domain(), input.shape(), output.domain(), output.shape()));
    }
  }

  /**
   * A loss that compares the amplifier's output, over the gain, with the target. {@link
   * Trainer#through} uses it.
   */
  public Loss loss(Loss inner) {
    return new FrozenNetworkLoss(amplifier, gain, inner, amplifier.inputBundle());
  }

  /** The network with this chain's limiter and gain. */
  Network limited(Network network) {
    return network.withOutputLimit(INSIDE * limit).withPredistortionGain(gain);
  }
}
