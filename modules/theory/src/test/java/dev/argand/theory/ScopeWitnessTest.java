package dev.argand.theory;

import static dev.argand.theory.ScopeTest.REGISTRY;
import static dev.argand.theory.ScopeTest.model;
import static dev.argand.theory.ScopeTest.scope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.ModelVerdict.Scope;
import dev.argand.theory.algebra.LeastSquares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds scopes against running networks. A last linear layer is fitted by least squares. */
class ScopeWitnessTest {
  private static final Complex ZERO = new Complex(0, 0);
  private static final int LENGTH = 14;
  private static final int FITTED = 200;
  private static final int HELD_OUT = 60;

  /** A function of two samples. */
  enum Witness {
    PRODUCT(Complex::times),
    POWER((u, _) -> u.times(u.conj())),
    RELATIVE_PHASE((u, v) -> new Complex(u.times(v.conj()).re(), 0)),
    TURNING((u, v) -> u.times(u).times(v.conj()));

    @SuppressWarnings("ImmutableEnumChecker")
    private final BinaryOperator<Complex> function;

    Witness(BinaryOperator<Complex> function) {
      this.function = function;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void randomStacksReachTheirSpanAndNoMore(int seed) {
    Random random = new Random(seed * 7919L);
    String input = "[1, " + LENGTH + (seed % 3 == 0 ? "] complex" : "] real");
    String body = randomBody(random);
    Model whole = model(input, body + ", " + randomConvolution(random, 1));
    Scope scope = scope(whole);
    assertThat(scope.verdict()).as(body).isEqualTo(Answer.YES);
    int span = scope.span().getFirst();
    int first = (LENGTH - span) / 2;

    double[] beyond = mixedDifference(predictor(whole), first, span + 1);
    assertThat(beyond[largest(beyond)]).as("beyond %s in %s", span, body).isLessThan(1e-11);

    Predictor features = predictor(model(input, body));
    double[] within = mixedDifference(features, first, span);
    int position = largest(within);
    assertThat(within[position]).as("within %s in %s", span, body).isGreaterThan(1e-7);
    assertThat(error(features, first, first + span - 1, position, Witness.PRODUCT))
        .as(body)
        .isLessThan(0.25);
  }

  /**
   * In the layers, "3>8" is short for a causal convolution of 3 taps and 8 channels, and "!" for no
   * bias.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "complex | 2>64!, modulus, 2>64, tanh | RELATIVE_PHASE | 1 | true",
        "complex | 2>64!, modulus, 2>64, tanh | RELATIVE_PHASE | 2 | false",
        "complex | 2>32!, polar-tanh | TURNING | 1 | true",
        "complex | 2>64!, modrelu: {bias: -0.4} | TURNING | 1 | true",
        "complex | 2>48!, activation: z * abs(z)^2 | POWER | 1 | false",
        "complex | parallel: {join: product, branches: [[3>40!], [2>8!, modulus, activation: z^2, 2>40, tanh]]} | TURNING | 1 | true",
        "complex | parallel: {join: product, branches: [[3>40!], [2>8!, modulus, activation: z^2, 2>40, tanh]]} | TURNING | 2 | false",
        "complex | 1>8, activation: re(exp(z)), 1>32, activation: re(exp(z)) | POWER | 0 | true",
        "real | 2>8!, relu, 1>48, tanh | PRODUCT | 1 | true",
        "real | 2>8, activation: z^2, 2>48, tanh | PRODUCT | 2 | true",
        "real | 2>8, layer-norm, 2>64, tanh | PRODUCT | 2 | true",
        "real | gru: 32 | PRODUCT | 3 | true"
      })
  void fitsJustTheWitnessesThatTheLemmasAllow(
      String type, String layers, Witness witness, int distance, boolean fits) {
    String written =
        layers
            .replaceAll(
                "(\\d+)>(\\d+)!", "conv: {kernel: $1, channels: $2, anchor: last, bias: false}")
            .replaceAll("(\\d+)>(\\d+)", "conv: {kernel: $1, channels: $2, anchor: last}");
    Predictor features = predictor(model("[1, " + (distance + 1) + "] " + type, written));
    double error = error(features, 0, distance, distance, witness);
    assertThat(error).isBetween(fits ? 0 : 0.8, fits ? 0.35 : Double.MAX_VALUE);
  }

  private static String randomBody(Random random) {
    List<String> layers = new ArrayList<>();
    for (int blocks = random.nextInt(3); blocks > 0; blocks--) {
      String block = randomConvolution(random, 4) + ", split-tanh";
      layers.add(layers.isEmpty() || random.nextBoolean() ? block : "residual: [" + block + "]");
    }
    layers.add(randomConvolution(random, 48) + ", split-sigmoid");
    return String.join(", ", layers);
  }

  private static String randomConvolution(Random random, int channels) {
    return "conv: {channels: %d, kernel: %d, dilation: %d, anchor: %s}"
        .formatted(
            channels,
            1 + random.nextInt(3),
            random.nextInt(3) == 0 ? 3 : 1,
            List.of("first", "center", "last").get(random.nextInt(3)));
  }

  private static Predictor predictor(Model model) {
    return Network.of(model, REGISTRY, 1, Precision.DOUBLE)
        .predictor(
            RunSettings.defaults()
                .withBackend("scalar")
                .withPrecision(Precision.DOUBLE)
                .withThreads(1));
  }

  private static Tensor predict(Predictor predictor, int samples, IntFunction<Complex> entry) {
    Model model = predictor.network().model();
    Tensor inputs = Tensor.generateComplex(model.input().shape().prepend(samples), entry);
    return predictor.predict(model.input().domain() == Domain.REAL ? inputs.realPart() : inputs);
  }

  /**
   * By position, the size of the difference in each of a row of inputs, summed over the channels.
   */
  private static double[] mixedDifference(Predictor predictor, int first, int count) {
    Tensor outputs =
        predict(
            predictor,
            1 << count,
            index -> {
              int bit = index % LENGTH - first;
              boolean isRaised = bit >= 0 && bit < count && (((index / LENGTH) >> bit) & 1) == 1;
              return isRaised ? new Complex(2, 1) : ZERO;
            });
    int entries = outputs.shape().from(1).size();
    double[] sizes = new double[LENGTH];
    for (int entry = 0; entry < entries; entry++) {
      Complex sum = ZERO;
      for (int corner = 0; corner < 1 << count; corner++) {
        sum =
            sum.plus(
                outputs
                    .get(corner * entries + entry)
                    .times(Integer.bitCount(corner) % 2 == 0 ? 1 : -1));
      }
      sizes[entry % LENGTH] += sum.abs();
    }
    return sizes;
  }

  private static int largest(double[] values) {
    return IntStream.range(0, values.length)
        .boxed()
        .max(Comparator.comparingDouble(at -> values[at]))
        .orElseThrow();
  }

  /** The relative error, on fresh points, of the best combination of the features at a position. */
  private static double error(
      Predictor features, int left, int right, int position, Witness witness) {
    Random random = new Random(5);
    int samples = FITTED + HELD_OUT;
    int length = features.network().model().input().shape().get(1);
    boolean isReal = features.network().model().input().domain() == Domain.REAL;
    Tensor points =
        Tensor.generateComplex(
            Shape.of(samples, length),
            index ->
                index % length == left || index % length == right
                    ? new Complex(random.nextDouble(-1, 1), isReal ? 0 : random.nextDouble(-1, 1))
                    : ZERO);
    List<Complex> targets =
        IntStream.range(0, samples)
            .mapToObj(n ->
                witness.function.apply(
                    points.get(n * length + left), points.get(n * length + right)))
            .toList();
    Tensor outputs = predict(features, samples, points::get);
    int width = outputs.shape().get(1);
    Tensor columns = outputs.slice(2, position, position + 1).reshape(Shape.of(samples, width));
    LeastSquares squares = new LeastSquares(width);
    squares.add(columns.slice(0, 0, FITTED), targets.subList(0, FITTED));
    List<Complex> weights = squares.solve(1e-14);
    double missed = 0;
    double total = 0;
    for (int n = FITTED; n < samples; n++) {
      Complex gap = targets.get(n);
      for (int channel = 0; channel < width; channel++) {
        gap = gap.minus(columns.get(n * width + channel).times(weights.get(channel)));
      }
      missed += Math.pow(gap.abs(), 2);
      total += Math.pow(targets.get(n).abs(), 2);
    }
    return Math.sqrt(missed / total);
  }
}
