package dev.argand.cli.theory;

import dev.argand.cli.common.PluginOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.theory.construct.Approximator;
import dev.argand.theory.construct.Approximator.Region;
import dev.argand.theory.construct.Built;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Builds a network for a formula. */
@Command(
    name = "approximate",
    description = "Builds a network for a function, without gradient descent.")
@SuppressWarnings("NullAway.Init")
public final class ApproximateCommand extends Subcommand {
  @Option(
      names = "--function",
      required = true,
      paramLabel = "FORMULA",
      description = "The target, in z.")
  private String function;

  @Option(
      names = "--activation",
      required = true,
      paramLabel = "NAME|FORMULA",
      description = Activations.HELP)
  private String activation;

  @Option(
      names = "--tolerance",
      required = true,
      paramLabel = "E",
      description = "The largest error allowed.")
  private double tolerance;

  @Option(
      names = "--disc",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "[X,Y,]RADIUS",
      description = "The region (default: the unit disc).")
  private List<Double> disc = new ArrayList<>();

  @Option(
      names = "--box",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "X0,X1,Y0,Y1",
      description = "A box as the region.")
  private List<Double> box = new ArrayList<>();

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description =
          "features (default): random features and least squares; paper: difference quotients; deep: the same, in two hidden layers.")
  private Approximator.Method method = Approximator.Method.FEATURES;

  @Mixin private Construction construction;
  @Mixin private RunOptions run;
  @Mixin private PluginOptions plugins;

  ApproximateCommand() {}

  @Override
  public void run() {
    construction.checkOutput(List.of());
    Built built =
        new Approximator(plugins.registry(), Activations.parse(activation), run.settings())
            .approximate(Formula.parse(function), region(), tolerance, method);
    int neurons =
        built.network().trace().layers().stream()
            .filter(layer -> layer.activation().isPresent())
            .mapToInt(layer -> layer.output().shape().size())
            .sum();
    construction.deliver(built, Map.of("neurons", neurons), run.settings(), console());
  }

  private Region region() {
    if (box.size() == 4 && disc.isEmpty()) {
      return Region.box(new Complex(box.get(0), box.get(2)), new Complex(box.get(1), box.get(3)));
    }
    return switch (box.isEmpty() ? disc.size() : -1) {
      case 0 -> Region.UNIT_DISC;
      case 1 -> Region.disc(new Complex(0, 0), disc.getFirst());
      case 3 -> Region.disc(new Complex(disc.get(0), disc.get(1)), disc.get(2));
      default ->
          throw new ArgandException(
              "give one of --disc RADIUS, --disc X,Y,RADIUS and --box X0,X1,Y0,Y1");
    };
  }
}
