package dev.argand.nn.internal;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import dev.argand.core.spec.LayerSpecs.QuantizeSpec;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The arithmetic of fixed-point numbers. Such a number is a two's complement integer times a step,
 * which is a power of two, so hardware changes from one step to another by a shift. Only {@code
 * scale-bits} allows others.
 */
public final class FixedPoint {
  public static final Option<Integer> BITS = bits("bits");
  public static final Option<Integer> WEIGHT_BITS = bits("weight-bits");
  public static final Option<Integer> ACTIVATION_BITS = bits("activation-bits");

  /** The settings for floating point throughout. */
  public static final Map<String, Integer> NONE =
      Map.of(WEIGHT_BITS.name(), 0, ACTIVATION_BITS.name(), 0);

  /** What ends the key of an activation's step among a network's weights. */
  public static final String STEP = ".fixed_point_step";

  /** The step of a value whose range has yet to be measured. */
  public static final Tensor UNMEASURED = Tensor.real(Shape.SCALAR, new float[] {0});

  /** Steps lie from 2 to the power of minus this, to 2 to the power of this. */
  public static final int EXPONENTS = QuantizeSpec.MOST_FRACTION_BITS;

  /**
   * A tie goes up. Sums of integers often end in a tie, and the hair above a half keeps it one
   * where a fast convolution has left an error in the last bits of a double.
   */
  private static final double HALF = 0.5 + 0x1p-26;

  private FixedPoint() {}

  /** The word lengths that a model's settings ask for; 0 stands for floating point. */
  public record Widths(int weights, int activations) {
    public static Widths of(Map<String, Object> train, Origin origin) {
      Function<Option<Integer>, Integer> stated =
          key -> {
            Option<Integer> given = train.containsKey(key.name()) ? key : BITS;
            return given.read(train.getOrDefault(given.name(), 0), origin.part(given.name()));
          };
      return new Widths(stated.apply(WEIGHT_BITS), stated.apply(ACTIVATION_BITS));
    }
  }

  private static Option<Integer> bits(String name) {
    return Option.integer(name, 0, QuantizeSpec.MOST_BITS)
        .where(
            bits -> bits != 1, "2 to " + QuantizeSpec.MOST_BITS + " bits, or 0 for floating point")
        .optional();
  }

  public static boolean isStep(String key) {
    return key.endsWith(STEP);
  }

  /** The largest integer of so many bits; the smallest is minus this, less one. */
  public static int largest(int bits) {
    return (1 << (bits - 1)) - 1;
  }

  /** The step that covers −8 to 8, for values of which nothing is known. */
  public static Tensor firstStep(int bits) {
    return Tensor.real(Shape.SCALAR, new float[] {Math.scalb(1f, 4 - bits)});
  }

  /**
   * The value saturated and rounded, each part alone. The gradient passes straight through the
   * rounding, and is zero where the value saturates.
   */
  public static Node round(Node value, Node step, int bits) {
    Node unit = step.withRank(value.shape().rank());
    String saturate = "min(max(z, %d * step), %d * step)".formatted(~largest(bits), largest(bits));
    Node within = Node.map(onParts(saturate, value.domain()), Map.of("z", value, "step", unit));
    Formula nearest = onParts("step * floor(z * inverse + " + HALF + ")", value.domain());
    // The difference is exactly zero, but has the gradient that the floor lacks.
    return Node.map(
        nearest.plus(Formula.parse("z - held")),
        Map.of("z", within, "held", within.detach(), "step", unit, "inverse", unit.map("1 / z")));
  }

  private static Formula onParts(String real, Domain domain) {
    Formula function = Formula.parse(real);
    return domain == Domain.REAL
        ? function
        : function
            .substitute("z", Formula.parse("re(z)"))
            .plus(Formula.i().times(function.substitute("z", Formula.parse("im(z)"))));
  }

  /** The finest step at which no entry of an array saturates. */
  public static Node stepToHold(Node array, int bits) {
    Node peak =
        array
            .detach()
            .reshape(Shape.of(array.shape().size()))
            .map(array.domain() == Domain.REAL ? "abs(z)" : "max(abs(re(z)), abs(im(z)))")
            .max(0);
    // Comparing with a table gives an exact power of two on any backend, as no logarithm would.
    double[] powers =
        IntStream.rangeClosed(-EXPONENTS, EXPONENTS).mapToDouble(k -> Math.scalb(1.0, k)).toArray();
    return Node.map(
            "where(peak > step / 2 * most, step, finest)",
            Map.of(
                "peak", peak,
                "step", Node.constant(Tensor.real(Shape.of(powers.length), powers)),
                "most", Node.constant(largest(bits)),
                "finest", Node.constant(powers[0])))
        .max(0)
        .reshape(Shape.SCALAR);
  }
}
