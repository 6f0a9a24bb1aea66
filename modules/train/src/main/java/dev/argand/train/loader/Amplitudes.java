package dev.argand.train.loader;

import com.google.common.collect.Range;
import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.nn.internal.Bundle;
import dev.argand.train.graph.Problem;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stops a run whose data are too small or too large to be learned as they are. First weights,
 * biases and step sizes are all made for values near 1; far from that, a run ends quietly with a
 * model that has learned nothing. {@code standardize: false}, when it is stated, lets the run go
 * ahead.
 */
public final class Amplitudes {
  /** Outside this range of the RMS nothing is learned. */
  private static final Range<Double> POSSIBLE = Range.closed(3e-4, 1e5);

  /** Outside this one, whether anything is learned depends on the model. */
  private static final Range<Double> USUAL = Range.closed(0.01, 100.0);

  /** The steps after which a run must do better than an output of zeros, and by how much. */
  private static final int FAIR_STEPS = 100;

  private static final double NO_PROGRESS = 0.9;

  /** The share of the target's energy that a least-squares fit of such data may leave. */
  private static final double FAILED_FIT = 0.01;

  /** What is unusual about the data, and the way to make them usual. */
  private record Oddity(String what, String remedy) {}

  private final Optional<Oddity> problem;
  private final Optional<Oddity> doubt;
  private final double targetEnergy;
  private final double lossOfZeros;

  /**
   * Checks the training data. A full-batch optimiser finds its own step size, so on a regression it
   * is judged by its {@linkplain #checkFit result}.
   */
  public Amplitudes(Problem measured, Levels inputs, Levels targets) {
    problem = outside(POSSIBLE, measured, inputs, targets);
    doubt = outside(USUAL, measured, inputs, targets);
    targetEnergy = targets.energy();
    lossOfZeros = lossOfZeros(measured, targets);
    if (!(measured.settings().isFullBatch() && measured.hasResidual())) {
      refuse(problem, "cannot be learned");
    }
  }

  /** Not a number where it is not known. */
  private static double lossOfZeros(Problem measured, Levels targets) {
    return switch (measured.settings().loss().plugin().name()) {
      case "nmse" -> 1;
      case "mse" ->
          measured.network().outputScales().equals(Scales.NONE) ? targets.meanSquare() : Double.NaN;
      default -> Double.NaN;
    };
  }

  private static Optional<Oddity> outside(
      Range<Double> range, Problem measured, Levels inputs, Levels targets) {
    Settings settings = measured.settings();
    if (settings.isGiven(Keys.STANDARDIZE) && !settings.get(Keys.STANDARDIZE)) {
      return Optional.empty();
    }
    Network network = measured.scored();
    Bundle given = network.inputBundle();
    Bundle scored = network.outputBundle();
    Stream<Oddity> ofInput =
        unusual(range, "input", inputs, given, given.lead().name(), network.inputScales()).stream();
    Stream<Oddity> ofTargets =
        measured.regressions().stream()
            .flatMap(name ->
                unusual(range, "target", targets, scored, name, network.outputScales()).stream());
    return Stream.concat(ofInput, ofTargets).findFirst();
  }

  private static Optional<Oddity> unusual(
      Range<Double> range, String side, Levels all, Bundle bundle, String name, Scales scales) {
    Levels levels = all.of(bundle, name);
    boolean isScaled = !scales.equals(Scales.NONE);
    double rms =
        isScaled
            ? levels.largestRmsOver(bundle.part(name, scales.byChannel()))
            : levels.largestRms();
    if (rms == 0 || range.contains(rms)) {
      return Optional.empty();
    }
    String what = String.format(Locale.ROOT, "the %s has an RMS of %.2g", side, rms);
    return Optional.of(
        isScaled
            ? new Oddity(
                what + " times the scale that the network keeps from earlier training",
                "bring them to the units of the earlier data")
            : new Oddity(what, "set 'standardize: true' under train"));
  }

  /** Checks the energy of the errors that a finished least-squares fit has left. */
  public void checkFit(double errorEnergy) {
    if (errorEnergy > FAILED_FIT * targetEnergy) {
      refuse(problem, "were not learned");
    }
  }

  /** Checks the loss of the last epoch of a finished run. */
  public void checkProgress(long steps, double loss) {
    if (steps >= FAIR_STEPS && loss > NO_PROGRESS * lossOfZeros) {
      refuse(doubt, "were not learned");
    }
  }

  private static void refuse(Optional<Oddity> problem, String outcome) {
    if (problem.isPresent()) {
      throw new ArgandException(
          "%s, and data so far from 1 %s as they are; %s, or set 'standardize: false' to train on them all the same"
              .formatted(problem.get().what, outcome, problem.get().remedy));
    }
  }
}
