package dev.argand.job.simulation;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.train.data.Data;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Scans of random ellipses with a smooth phase. Four coils around the object each measure about a
 * third of the lines of k-space, and the readout is oversampled by a margin of rows.
 */
public final class Mri {
  /** The arrays that a reconstruction is given. */
  public static final Set<String> INPUTS = Set.of("kspace", "coils", "mask");

  private static final int ROWS = 40;
  private static final int COLUMNS = 32;
  private static final int PIXELS = ROWS * COLUMNS;
  private static final int MARGIN = 4;
  private static final int COILS = 4;
  private static final int ELLIPSES = 6;
  private static final double SAMPLED_SHARE = 0.25;
  private static final int CENTRAL_LINES = 3;

  private record Ellipse(Complex centre, double width, double height, double level) {
    static Ellipse random(Random random) {
      return new Ellipse(
          new Complex(random.nextDouble(-0.5, 0.5), random.nextDouble(-0.5, 0.5)),
          random.nextDouble(0.1, 0.5),
          random.nextDouble(0.1, 0.5),
          random.nextDouble(0.2, 0.6));
    }

    double at(Complex place) {
      Complex offset = place.minus(centre);
      return Math.pow(offset.re() / width, 2) + Math.pow(offset.im() / height, 2) < 1 ? level : 0;
    }
  }

  private Mri() {}

  /** The {@link #INPUTS}, the {@code image}, and its {@code zero_filled} reconstruction. */
  public static Map<String, Data> simulate(int count, Random random) {
    Tensor images = Tensor.concat(0, Stream.generate(() -> phantom(random)).limit(count).toList());
    Tensor masks = Tensor.concat(0, Stream.generate(() -> mask(random)).limit(count).toList());
    Tensor coils = Tensor.concat(0, Collections.nCopies(count, sensitivities()));
    Tensor whole = through(Layers.fft(), timesEachCoil(coils, images));
    Tensor kspace = timesEachCoil(whole, masks);
    Tensor zeroFilled = combined(through(Layers.ifft(), kspace), coils, images.shape());
    return ImmutableMap.of(
        "kspace", Signals.single(kspace),
        "coils", Signals.single(coils),
        "mask", Signals.single(masks),
        "image", Signals.single(images.slice(2, MARGIN, ROWS - MARGIN)),
        "zero_filled", Signals.single(zeroFilled.slice(2, MARGIN, ROWS - MARGIN)));
  }

  /** A pixel's place x + iy, where x goes from −1 to 1. */
  private static Complex place(int pixel) {
    int row = pixel / COLUMNS;
    return new Complex(
        2.0 * (pixel % COLUMNS) / (COLUMNS - 1) - 1, (2.0 * row / (ROWS - 1) - 1) * ROWS / COLUMNS);
  }

  private static Tensor phantom(Random random) {
    List<Ellipse> ellipses = Stream.generate(() -> Ellipse.random(random)).limit(ELLIPSES).toList();
    Complex slope = new Complex(random.nextGaussian(0, 0.5), random.nextGaussian(0, 0.5));
    return Tensor.generateComplex(
        Shape.of(1, 1, ROWS, COLUMNS),
        pixel -> {
          Complex place = place(pixel);
          double level = ellipses.stream().mapToDouble(ellipse -> ellipse.at(place)).sum();
          return Complex.polar(level, place.times(slope).re());
        });
  }

  private static Tensor mask(Random random) {
    double[] draws = random.doubles(COLUMNS).toArray();
    return Tensor.generateReal(
        Shape.of(1, 1, ROWS, COLUMNS),
        pixel -> {
          int line = pixel % COLUMNS;
          boolean central = Math.abs(line - COLUMNS / 2) <= CENTRAL_LINES / 2;
          return central || draws[line] < SAMPLED_SHARE ? 1 : 0;
        });
  }

  /** Scaled so that the squared moduli add up to 1 at each pixel. */
  private static Tensor sensitivities() {
    return Tensor.generateComplex(
        Shape.of(1, COILS, ROWS, COLUMNS),
        at -> {
          double power =
              IntStream.range(0, COILS)
                  .mapToDouble(coil -> Math.pow(sensitivity(coil, at % PIXELS).abs(), 2))
                  .sum();
          return sensitivity(at / PIXELS, at % PIXELS).times(1 / Math.sqrt(power));
        });
  }

  private static Complex sensitivity(int coil, int pixel) {
    Complex position = Complex.polar(1, 2 * Math.PI * coil / COILS);
    return position.times(Math.exp(-Math.pow(place(pixel).minus(position).abs(), 2) / 2));
  }

  private static Tensor timesEachCoil(Tensor byCoil, Tensor shared) {
    return Tensor.generateComplex(
        byCoil.shape(),
        at -> byCoil.get(at).times(shared.get(at / (COILS * PIXELS) * PIXELS + at % PIXELS)));
  }

  private static Tensor combined(Tensor byCoil, Tensor coils, Shape shape) {
    return Tensor.generateComplex(
        shape,
        at -> {
          Complex sum = new Complex(0, 0);
          for (int coil = 0; coil < COILS; coil++) {
            int entry = (at / PIXELS * COILS + coil) * PIXELS + at % PIXELS;
            sum = sum.plus(coils.get(entry).conj().times(byCoil.get(entry)));
          }
          return sum;
        });
  }

  private static Tensor through(LayerSpec transform, Tensor byCoil) {
    Model model =
        Model.of(
            InputSpec.complex(COILS, ROWS, COLUMNS),
            transform.with("centered", true).with("orthonormal", true));
    return Network.of(model).predictor().predict(byCoil);
  }
}
