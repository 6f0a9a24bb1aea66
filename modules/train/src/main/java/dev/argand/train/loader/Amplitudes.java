package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.nn.internal.Bundle;
import dev.argand.train.graph.Problem;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.Locale;
import java.util.Optional;

/**
 * Stops a run whose data are too small or too large to be learned as they are. First weights,
 * biases and step sizes are all made for values near 1; far from that, a run ends quietly with a
 * model that has learned nothing. {@code standardize: false}, when it is stated, lets the run go
 * ahead.
 */
public final class Amplitudes {
  private static final double SMALLEST_RMS = 3e-4;
  private static final double LARGEST_RMS = 1e5;

  /** The share of the target's energy that a least-squares fit of such data may leave. */
  private static final double FAILED_FIT = 0.01;

  private final Optional<String> problem;
  private final double targetEnergy;

  /**
   * Checks the training data. A full-batch optimiser finds its own step size, so on a regression it
   * is judged by its {@linkplain #checkFit result}.
   */
  public Amplitudes(Problem measured, Levels inputs, Levels targets) {
    Settings settings = measured.settings();
    Network network = measured.network();
    Optional<String> input =
        unusual(
            "input",
            inputs.of(network.inputBundle(), network.inputBundle().lead().name()),
            network.inputScales());
    Bundle scored = measured.scored().outputBundle();
    Optional<String> target =
        measured.regressions().stream()
            .flatMap(name ->
                unusual("target", targets.of(scored, name), network.outputScales()).stream())
            .findFirst();
    problem = input.or(() -> target).filter(_ -> !settings.isGiven(Keys.STANDARDIZE));
    targetEnergy = targets.energy();
    if (!(settings.isFullBatch() && measured.hasResidual())) {
      refuse("cannot be learned");
    }
  }

  private static Optional<String> unusual(String side, Levels levels, Scales scales) {
    double rms = levels.largestRms();
    boolean isUsual = rms == 0 || (rms >= SMALLEST_RMS && rms <= LARGEST_RMS);
    return isUsual || !scales.equals(Scales.NONE)
        ? Optional.empty()
        : Optional.of(String.format(Locale.ROOT, "the %s has an RMS of %.2g", side, rms));
  }

  /** Checks the energy of the errors that a finished least-squares fit has left. */
  public void checkFit(double errorEnergy) {
    if (errorEnergy > FAILED_FIT * targetEnergy) {
      refuse("were not learned");
    }
  }

  private void refuse(String outcome) {
    if (problem.isPresent()) {
      throw new ArgandException(
          "%s, and data so far from 1 %s as they are; set 'standardize: true' under train, or 'standardize: false' to train on them all the same"
              .formatted(problem.get(), outcome));
    }
  }
}
