package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.RealVerdict;
import dev.argand.theory.algebra.Numbers;
import dev.argand.theory.construct.Block.Pointwise;
import dev.argand.theory.construct.Built.Deviation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/**
 * Turns one fully convolutional family into another. Layers that are not converted stay as they
 * are. Each result is compared with its source on random inputs from a box, and refused if it
 * misses the tolerance.
 */
public final class Conversions {
  private static final int FIRST_STEPS = 4;
  private static final int MOST_BLOCKS = 20_000;

  private final Network source;
  private final Box box;
  private final RunSettings settings;
  private final List<TracedLayer> layers;
  private final Map<Formula, Boolean> relus = new HashMap<>();

  /** For a network and the inputs that matter, in the user's units. */
  public Conversions(Network source, Box box, RunSettings settings) {
    this.source = source;
    this.box = box;
    this.settings = settings;
    this.layers = TracedLayer.expanded(source.trace().layers());
  }

  /**
   * Each flow as enough residual blocks, its Euler steps, to meet the tolerance (Proposition 2.2).
   */
  public Built toResidual(double tolerance) {
    Deviation.checkTolerance(tolerance);
    int most = Math.max(1, MOST_BLOCKS / count(Trait.FLOW));
    int steps = FIRST_STEPS;
    double previous = Double.POSITIVE_INFINITY;
    while (true) {
      Built built = inSteps(steps);
      double error = built.error().maximum();
      if (error <= tolerance) {
        return built;
      }
      // The error falls in proportion to the step, down to the source's own solver error.
      double needed = Math.ceil(steps * Math.min(16, 1.25 * error / tolerance));
      if (steps >= most || (error > 0.95 * previous && steps > 64)) {
        throw missed(
            tolerance,
            built,
            " with " + steps + " blocks for each flow; more would not help, or would be too many");
      }
      previous = error;
      steps = (int) Math.min(most, needed);
    }
  }

  /** Each flow as this many residual blocks; one that takes Euler steps keeps its own, exactly. */
  public Built inSteps(int steps) {
    count(Trait.FLOW);
    Rewriting rewriting = new Rewriting(source);
    for (TracedLayer layer : layers) {
      if (layer.is(Trait.FLOW)) {
        writeSteps(
            rewriting,
            layer,
            option(layer, "method").toString().equalsIgnoreCase("euler")
                ? (Integer) option(layer, "steps")
                : steps);
      } else {
        rewriting.keep(layer);
      }
    }
    return measured(rewriting, steps);
  }

  private void writeSteps(Rewriting rewriting, TracedLayer flow, int steps) {
    Tensor learned = source.weights().get(flow.key() + ".time");
    double time = learned == null ? (Double) option(flow, "time") : learned.re(0);
    List<TracedLayer> field = flow.inner().getFirst();
    LayerSpec block =
        Layers.residual(field.stream().map(TracedLayer::spec).toArray(LayerSpec[]::new))
            .with("scale", time / steps);
    String key = rewriting.add(Layers.repeat(steps, block));
    for (int step = 0; step < steps; step++) {
      for (int index = 0; index < field.size(); index++) {
        rewriting.copyWeights(field.get(index), key + "." + step + ".0." + index);
      }
    }
  }

  private static Object option(TracedLayer layer, String name) {
    return layer.options().find(name).orElseThrow();
  }

  /** Each ReLU residual block as a plain layer with two more channels: equal for every input. */
  public Built toPlain(double tolerance) {
    count(Trait.RESIDUAL);
    Rewriting rewriting = new Rewriting(source);
    for (TracedLayer layer : layers) {
      if (layer.is(Trait.RESIDUAL)) {
        block(layer).writePlain(rewriting, identity(0), true, 0);
      } else {
        rewriting.keep(layer);
      }
    }
    return within(tolerance, measured(rewriting, 0), "");
  }

  /** x − shift = relu(x − shift) − relu(shift − x). */
  private static List<Pointwise> identity(double shift) {
    return List.of(new Pointwise(1, -shift, 1), new Pointwise(-1, shift, -1));
  }

  /**
   * Each ReLU residual block as a plain layer with one more channel, and one layer to end with:
   * equal on the box (Lemma 2.1). The blocks must be the model's first layers.
   */
  public Built toPlainOnBox(double tolerance) {
    List<Block> blocks = leadingBlocks();
    double[] shifts = shifts(blocks);
    Rewriting rewriting = new Rewriting(source);
    double carried = 0;
    for (int index = 0; index < blocks.size(); index++) {
      blocks
          .get(index)
          .writePlain(
              rewriting, List.of(new Pointwise(1, shifts[index] - carried, 1)), true, carried);
      carried = shifts[index];
    }
    blocks.getLast().writePlain(rewriting, identity(carried), false, 0);
    layers.stream().skip(blocks.size()).forEach(rewriting::keep);
    return within(
        tolerance,
        measured(rewriting, 0),
        ", since rounding grows with the lemma's R = "
            + Numbers.brief(largest(shifts))
            + "; use a smaller box, double precision or the conversion that is exact everywhere");
  }

  /** The R of Lemma 2.1: adding it keeps every block's input positive over the whole box. */
  public double offset() {
    return largest(shifts(leadingBlocks()));
  }

  private static double largest(double[] shifts) {
    return Arrays.stream(shifts).map(Math::abs).max().orElse(0);
  }

  private double[] shifts(List<Block> blocks) {
    double scale = source.inputScales().byChannel().stream().findFirst().orElse(1.0);
    double[] lower =
        StateBounds.lower(
            blocks,
            source.model().input().shape().from(1),
            new Box(box.low() / scale, box.high() / scale));
    return Arrays.stream(lower).map(low -> Math.max(0, -low)).toArray();
  }

  private List<Block> leadingBlocks() {
    List<Block> blocks = new ArrayList<>();
    for (TracedLayer layer : layers.subList(0, count(Trait.RESIDUAL))) {
      if (!layer.is(Trait.RESIDUAL)) {
        throw new ArgandException(
            layer + " comes before a residual block, whose inputs then cannot be bounded");
      }
      blocks.add(block(layer));
    }
    return blocks;
  }

  private Block block(TracedLayer layer) {
    return Block.of(layer, source, formula -> relus.computeIfAbsent(formula, RealVerdict::isRelu));
  }

  private int count(Trait kind) {
    int count = (int) layers.stream().filter(layer -> layer.is(kind)).count();
    if (count == 0) {
      throw new ArgandException(
          "the model has no "
              + kind.name().toLowerCase(Locale.ROOT)
              + " layer to convert"
              + (layers.stream().anyMatch(layer -> layer.is(Trait.FLOW))
                  ? "; convert its flows to residual blocks first"
                  : ""));
    }
    return count;
  }

  private Built measured(Rewriting rewriting, long seed) {
    Network converted = rewriting.network(settings.precision());
    Tensor inputs = box.sample(source.model().input(), seed);
    return new Built(
        converted,
        Deviation.between(
            converted.predictor(settings).predict(inputs),
            source.predictor(settings.withPrecision(Precision.DOUBLE)).predict(inputs)));
  }

  private static Built within(double tolerance, Built built, String cause) {
    Deviation.checkTolerance(tolerance);
    if (built.error().maximum() > tolerance) {
      throw missed(tolerance, built, cause);
    }
    return built;
  }

  private static ArgandException missed(double tolerance, Built built, String cause) {
    return new ArgandException(
        "the tolerance "
            + Numbers.brief(tolerance)
            + " was missed: the error is "
            + Numbers.brief(built.error().maximum())
            + cause);
  }

  /**
   * The inputs whose every real number lies between two limits.
   *
   * @param low the lower limit
   * @param high the upper limit
   */
  public record Box(double low, double high) {
    private static final int NUMBERS_SAMPLED = 16_384;

    /** Checks the limits. */
    public Box {
      if (!(low < high && Double.isFinite(high - low))) {
        throw new ArgandException(
            "a box needs finite limits, the lower one first, not " + low + " and " + high);
      }
    }

    /** Random inputs: half of them corners, where errors are often largest. */
    Tensor sample(InputSpec input, long seed) {
      int size = input.shape().size();
      Shape shape = input.shape().prepend(Math.clamp(NUMBERS_SAMPLED / size, 8, 256));
      SplittableRandom random = new SplittableRandom(seed);
      IntToDoubleFunction number =
          index ->
              index / size % 2 == 0
                  ? random.nextDouble(low, high)
                  : random.nextBoolean() ? low : high;
      return input.domain() == Domain.REAL
          ? Tensor.generateReal(shape, number)
          : Tensor.generateComplex(
              shape,
              index -> new Complex(number.applyAsDouble(index), number.applyAsDouble(index)));
    }
  }
}
