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

  /** What is unusual about the data, and the way to make them usual. */
  private record Oddity(String what, String remedy) {}

  private final Optional<Oddity> problem;
  private final double targetEnergy;

  /**
   * Checks the training data. A full-batch optimiser finds its own step size, so on a regression it
   * is judged by its {@linkplain #checkFit result}.
   */
  public Amplitudes(Problem measured, Levels inputs, Levels targets) {
    Settings settings = measured.settings();
    Network network = measured.network();
    Bundle given = network.inputBundle();
    Optional<Oddity> input =
        unusual("input", inputs, given, given.lead().name(), network.inputScales());
    Network scoredNetwork = measured.scored();
    Bundle scored = scoredNetwork.outputBundle();
    Scales scoredScales = scoredNetwork.outputScales();
    Optional<Oddity> target =
        measured.regressions().stream()
            .flatMap(name -> unusual("target", targets, scored, name, scoredScales).stream())
            .findFirst();
    boolean isWaived = settings.isGiven(Keys.STANDARDIZE) && !settings.get(Keys.STANDARDIZE);
    problem = input.or(() -> target).filter(_ -> !isWaived);

    targetEnergy = targets.energy();
    if (!(settings.isFullBatch() && measured.hasResidual())) {
      refuse("cannot be learned");
    }
  }

  private static Optional<Oddity> unusual(
      String side, Levels all, Bundle bundle, String name, Scales scales) {
    Levels levels = all.of(bundle, name);
    boolean isScaled = !scales.equals(Scales.NONE);
    double rms =
        isScaled
            ? levels.largestRmsOver(bundle.part(name, scales.byChannel()))
            : levels.largestRms();
    boolean isUsual = rms == 0 || (rms >= SMALLEST_RMS && rms <= LARGEST_RMS);
    if (isUsual) {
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
      refuse("were not learned");
    }
  }

  private void refuse(String outcome) {
    if (problem.isPresent()) {
      throw new ArgandException(
          "%s, and data so far from 1 %s as they are; %s, or set 'standardize: false' to train on them all the same"
              .formatted(problem.get().what, outcome, problem.get().remedy));
    }
  }
}
