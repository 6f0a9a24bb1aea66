package dev.argand.cli.theory;

import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.RunSettings;
import dev.argand.theory.construct.Approximator;
import dev.argand.theory.construct.Approximator.Region;
import dev.argand.theory.construct.Built;
import dev.argand.theory.construct.DenseNetwork;
import java.util.List;
import java.util.stream.Stream;

/**
 * Complex networks on the unit disc, as they grow wider. A harmonic function's value at 0 is its
 * mean on the circle, so it misses a target by half the difference of those two: the floors here.
 *
 * @param points how many sizes to try
 */
record DenseClaims(Registry registry, RunSettings settings, int points) {
  private static final String CONE = "max(0, 1 - abs(z))";
  private static final String BUMP = "exp(-abs(z)^2)";
  private static final String HARMONIC = "re(exp(z))";

  Series.Panel oneHiddenLayer() {
    return panel(
        CONE,
        shallow("split-sigmoid", CONE, 0),
        shallow("modrelu", CONE, 0),
        shallow("zlogz", CONE, 0),
        shallow("tanh", CONE, 0.5));
  }

  Series.Panel twoHiddenLayers() {
    List<Built> built =
        Stream.of(2, 4, 6, 8)
            .limit(points)
            .map(degree ->
                approximator(HARMONIC).ofDegree(Formula.parse(BUMP), Region.UNIT_DISC, degree))
            .toList();
    return panel(
        BUMP,
        series(HARMONIC + ", two layers", built, 0),
        shallow(HARMONIC, BUMP, (1 - Math.exp(-1)) / 2));
  }

  private static Series.Panel panel(String target, Series... series) {
    return new Series.Panel(target, "neurons", "largest error", List.of(series));
  }

  private Series shallow(String activation, String target, double floor) {
    Approximator approximator = approximator(activation);
    return series(
        activation,
        Stream.of(8, 32, 128, 512)
            .limit(points)
            .map(width -> approximator.ofWidth(Formula.parse(target), Region.UNIT_DISC, width))
            .toList(),
        floor);
  }

  private static Series series(String family, List<Built> built, double floor) {
    return new Series(
        family,
        built.stream()
            .map(each -> DenseNetwork.of(each.network()).widths().stream().reduce(0, Integer::sum))
            .toList(),
        built.stream().map(each -> each.error().maximum()).toList(),
        floor,
        true);
  }

  private Approximator approximator(String activation) {
    return new Approximator(registry, LayerSpec.activation(activation), settings);
  }
}
