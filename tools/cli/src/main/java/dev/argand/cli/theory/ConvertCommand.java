package dev.argand.cli.theory;

import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.construct.Built;
import dev.argand.theory.construct.Conversions;
import dev.argand.theory.construct.Conversions.Box;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Turns a network of one convolutional family into one of another. */
@Command(
    name = "convert",
    description = "Turns flows into residual blocks, or those into plain layers.")
@SuppressWarnings("NullAway.Init")
public final class ConvertCommand extends Subcommand {
  private enum Family {
    RESIDUAL,
    PLAIN
  }

  @Mixin private ModelOptions model;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FAMILY",
      description =
          "residual; or plain, with two more channels and exact everywhere, or with --box one more and exact there.")
  private Family family;

  @Option(
      names = "--box",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "LOW,HIGH",
      description = "The range of the inputs (default for measuring: -1,1).")
  private List<Double> box = new ArrayList<>();

  @Option(
      names = "--tolerance",
      paramLabel = "E",
      description = "The largest error allowed (default: 1e-3).")
  private double tolerance = 1e-3;

  @Mixin private Construction construction;
  @Mixin private RunOptions run;

  ConvertCommand() {}

  @Override
  public void run() {
    if (!box.isEmpty() && box.size() != 2) {
      throw new ArgandException("--box takes two numbers, as in --box -1,1");
    }
    construction.checkOutput(model.files());
    Conversions conversions =
        new Conversions(
            model.networkToRun(console()),
            box.isEmpty() ? new Box(-1, 1) : new Box(box.get(0), box.get(1)),
            run.settings());
    Map<String, Object> facts = new LinkedHashMap<>();
    Built built;
    if (family == Family.RESIDUAL) {
      built = conversions.toResidual(tolerance);
      facts.put(
          "blocks",
          TracedLayer.expanded(built.network().trace().layers()).stream()
              .filter(layer -> layer.is(Trait.RESIDUAL))
              .count());
    } else if (box.isEmpty()) {
      built = conversions.toPlain(tolerance);
    } else {
      built = conversions.toPlainOnBox(tolerance);
      facts.put("offset", conversions.offset());
    }
    construction.deliver(built, facts, run.settings(), console());
  }
}
