package dev.argand.core.spec;

import com.google.common.primitives.Booleans;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Option.PerAxis;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * The options of the built-in layers, activations and poolings, each declared once, with the typed
 * specs that set them. The plugins read these very options. Programs get the specs from the
 * factories of {@code dev.argand.nn.Layers}.
 *
 * <p>A method that takes {@code byAxis} takes one value for all spatial axes, or one for each.
 */
public final class LayerSpecs {
  private static final int MAX_SIZE = 1 << 20;
  private static final int MAX_REPEATS = 100_000;

  /** The inner layers of a container. */
  public static final Option<List<LayerSpec>> LAYERS = Option.layers("layers");

  /** The copies that {@code repeat} makes. */
  public static final Option<Integer> TIMES = Option.integer("times", 1, MAX_REPEATS);

  /** The option {@code steps} of {@code rollout}. */
  public static final Option<Integer> ROLLOUT_STEPS = Option.integer("steps", 1, MAX_REPEATS);

  /** Whether the copies of a {@code repeat} share the weights of the first. */
  public static final Option<Boolean> TIED = Option.flag("tied").orElse(false);

  /** The formula of {@code compute}. */
  public static final Option<Formula> COMPUTED = Option.formula("formula");

  /** The names whose channels {@code concat} joins. */
  public static final Option<List<String>> JOINED =
      Option.text("values").list().where(names -> !names.isEmpty(), "a list of names");

  /** The name of the item that {@code reuse} applies. */
  public static final Option<String> REUSED = Option.text("name");

  /**
   * The runs of neighbouring channels in a convolution, {@code group-norm} or {@code channel-sum}.
   */
  public static final Option<Integer> GROUPS = Option.count("groups").orElse(1);

  /** The share of values that {@code dropout} and {@code channel-dropout} zero. */
  public static final Option<Double> RATE = share("rate").orElse(0.5);

  /** The stride of {@code polyphase} and {@code polyphase-down}. */
  public static final Option<PerAxis<Integer>> POLYPHASE_STRIDE =
      Option.count("stride").orElse(2).perAxis();

  /** The real function that {@code split} and {@code polar} extend. */
  public static final Option<LayerSpec> FUNCTION = Option.activation("function");

  /** Where the learned bias of {@code modrelu} starts. */
  public static final Option<Double> MODRELU_BIAS = Option.number("bias").orElse(-0.1);

  /** The slope of {@code leaky-relu} below 0. */
  public static final Option<Double> LEAKY_SLOPE = Option.number("slope").orElse(0.01);

  /** The depth of {@code elu} below 0. */
  public static final Option<Double> ELU_ALPHA = Option.number("alpha").orElse(1.0);

  /** The sharpness of {@code softplus}. */
  public static final Option<Double> SOFTPLUS_BETA =
      Option.number("beta").where(beta -> beta > 0, "a positive number").orElse(1.0);

  /** The new sizes of a {@code reshape}. */
  public static final Option<List<Integer>> SHAPE =
      Option.integer("shape", -1, Integer.MAX_VALUE)
          .list()
          .where(
              sizes ->
                  !sizes.isEmpty()
                      && sizes.size() <= 4
                      && !sizes.contains(0)
                      && Collections.frequency(sizes, -1) <= 1,
              "one to four sizes, of which one may be -1");

  /** The new order of the axes of a {@code transpose}. */
  public static final Option<List<Integer>> ORDER = Option.integer("order", 0, 3).list().optional();

  /** Whether the last of the {@code coordinates} is 1. */
  public static final Option<Boolean> ENDPOINT = Option.flag("endpoint").orElse(false);

  /** How many values the pooling {@code top-k} averages. */
  public static final Option<Integer> TOP_K = Option.count("k").orElse(2);

  /** The sharpness of the pooling {@code softmax-modulus}. */
  public static final Option<Double> SOFTMAX_BETA = Option.number("beta").orElse(1.0);

  private LayerSpecs() {}

  private static Option<Double> share(String name) {
    return Option.number(name).where(share -> share >= 0 && share < 1, "a number from 0, below 1");
  }

  /**
   * A layer with learned linear maps.
   *
   * @param <S> the subclass
   */
  public abstract static class WeightedSpec<S extends WeightedSpec<S>> extends LayerSpec.Typed<S> {
    /** The option {@code bias}. */
    public static final Option<Boolean> BIAS = Option.flag("bias").orElse(true);

    WeightedSpec(String name) {
      super(name);
    }

    /** Whether a learned bias is added, as it is by default. */
    public final S bias(boolean added) {
      return with(BIAS, added);
    }

    /** How the weights start, in place of {@code init} under {@code train}. */
    public final S init(Initializer.Scheme scheme) {
      return with(Initializer.Scheme.OPTION, scheme);
    }
  }

  /** A {@code dense} layer. */
  public static final class DenseSpec extends WeightedSpec<DenseSpec> {
    /** The option {@code units}. */
    public static final Option<Integer> UNITS = Option.count("units");

    /** No options yet. */
    public DenseSpec() {
      super("dense");
    }

    /** The number of outputs. */
    public DenseSpec units(int count) {
      return with(UNITS, count);
    }
  }

  /** The layer {@code quantize}. */
  public static final class QuantizeSpec extends LayerSpec.Typed<QuantizeSpec> {
    /** The longest word whose integers single precision holds, with a bit left for rounding. */
    public static final int MOST_BITS = 24;

    /** How far the binary point can lie from the end of a word, on either side. */
    public static final int MOST_FRACTION_BITS = 60;

    /** The option {@code bits}. */
    public static final Option<Integer> BITS = Option.integer("bits", 2, MOST_BITS);

    /** The option {@code fraction-bits}. */
    public static final Option<Integer> FRACTION_BITS =
        Option.integer("fraction-bits", -MOST_FRACTION_BITS, MOST_FRACTION_BITS).optional();

    /** No options yet. */
    public QuantizeSpec() {
      super("quantize");
    }

    /** The length of a word, with its sign. */
    public QuantizeSpec bits(int count) {
      return with(BITS, count);
    }

    /** The bits after the binary point. Unless they are given, training measures the range. */
    public QuantizeSpec fractionBits(int count) {
      return with(FRACTION_BITS, count);
    }
  }

  /** Which tap of a kernel lies on the output's own position. */
  public enum Anchor {
    /** The middle one, or the one before the middle. */
    CENTER,
    /** The first. */
    FIRST,
    /** The last. */
    LAST
  }

  /** What lies past the ends of an axis. */
  public enum Padding {
    /** The other end. */
    CIRCULAR,
    /** Zeros. */
    ZEROS,
    /** Nothing, so the size changes. */
    NONE
  }

  /**
   * A convolution's padding along one axis.
   *
   * @param kind what lies past the ends
   * @param amount how much of it lies at each end, if the model gives a number
   */
  public record Border(Padding kind, OptionalInt amount) {
    private static Border read(Object value, Origin origin) {
      return value.toString().strip().matches("[-+]?[\\d.]+")
          ? new Border(
              Padding.ZEROS,
              OptionalInt.of(Option.integer("padding", 0, MAX_SIZE).read(value, origin)))
          : new Border(
              Option.choice("padding", Padding.class).read(value, origin), OptionalInt.empty());
    }
  }

  /**
   * A convolution or its transpose.
   *
   * @param <S> the subclass
   */
  public abstract static class KernelSpec<S extends KernelSpec<S>> extends WeightedSpec<S> {
    /** The option {@code channels}. */
    public static final Option<Integer> CHANNELS = Option.count("channels");

    /** The option {@code kernel}. */
    public static final Option<PerAxis<Integer>> KERNEL = Option.count("kernel").perAxis();

    /** The option {@code stride}. */
    public static final Option<PerAxis<Integer>> STRIDE =
        Option.count("stride").orElse(1).perAxis();

    /** The option {@code dilation}. */
    public static final Option<PerAxis<Integer>> DILATION =
        Option.count("dilation").orElse(1).perAxis();

    /** The option {@code padding}. */
    public static final Option<PerAxis<Border>> PADDING =
        Option.of("padding", "one of circular, zeros, none, or a number", Border::read)
            .perAxis()
            .optional();

    /** The option {@code anchor}. */
    public static final Option<PerAxis<Anchor>> ANCHOR =
        Option.choice("anchor", Anchor.class).orElse(Anchor.CENTER).perAxis();

    KernelSpec(String name) {
      super(name);
    }

    /** The number of output channels. */
    public final S channels(int count) {
      return with(CHANNELS, count);
    }

    /** The number of taps. */
    public final S kernel(int... byAxis) {
      return with(KERNEL, PerAxis.of(byAxis));
    }

    /** The step between windows; 1 by default. */
    public final S stride(int... byAxis) {
      return with(STRIDE, PerAxis.of(byAxis));
    }

    /** The distance between taps; 1 by default. */
    public final S dilation(int... byAxis) {
      return with(DILATION, PerAxis.of(byAxis));
    }

    /** The number of groups of channels that do not mix; 1 by default. */
    public final S groups(int count) {
      return with(GROUPS, count);
    }

    /** The padding; by default circular on a periodic axis, and zeros elsewhere. */
    public final S padding(Padding... byAxis) {
      return with(PADDING.name(), new PerAxis<>(List.of(byAxis)));
    }

    /** That many zeros at each end, with the meaning that PyTorch gives the number. */
    public final S padding(int... byAxis) {
      return with(PADDING.name(), PerAxis.of(byAxis));
    }

    /** Pads every axis with its other end. */
    public final S circular() {
      return padding(Padding.CIRCULAR);
    }

    /** The tap on the output's own position; the centre by default. */
    public final S anchor(Anchor... byAxis) {
      return with(ANCHOR, new PerAxis<>(List.of(byAxis)));
    }
  }

  /** A {@code conv} layer. */
  public static final class ConvSpec extends KernelSpec<ConvSpec> {
    /** No options yet. */
    public ConvSpec() {
      super("conv");
    }

    /** No output reads a later position. */
    public ConvSpec causal() {
      return anchor(Anchor.LAST);
    }
  }

  /** A {@code conv-transpose} layer. */
  public static final class ConvTransposeSpec extends KernelSpec<ConvTransposeSpec> {
    /** The option {@code output-padding}. */
    public static final Option<PerAxis<Integer>> OUTPUT_PADDING =
        Option.integer("output-padding", 0, MAX_SIZE).orElse(0).perAxis();

    /** No options yet. */
    public ConvTransposeSpec() {
      super("conv-transpose");
    }

    /** No output reads a later position. */
    public ConvTransposeSpec causal() {
      return anchor(Anchor.FIRST);
    }

    /** Further outputs at the end, as in PyTorch, where the padding is a number. */
    public ConvTransposeSpec outputPadding(int... byAxis) {
      return with(OUTPUT_PADDING, PerAxis.of(byAxis));
    }
  }

  /** An {@code fcnn} layer. */
  public static final class FcnnSpec extends LayerSpec.Typed<FcnnSpec> {
    /** The option {@code activation}. */
    public static final Option<LayerSpec> ACTIVATION =
        Option.activation("activation").orElse(LayerSpec.of("relu"));

    /** The option {@code anchor}. */
    public static final Option<PerAxis<Anchor>> ANCHOR =
        Option.choice("anchor", Anchor.class).orElse(Anchor.FIRST).perAxis();

    /** No options yet. */
    public FcnnSpec() {
      super("fcnn");
    }

    /** The number of hidden channels. */
    public FcnnSpec channels(int count) {
      return with(KernelSpec.CHANNELS, count);
    }

    /** The number of taps. */
    public FcnnSpec kernel(int... byAxis) {
      return with(KernelSpec.KERNEL, PerAxis.of(byAxis));
    }

    /** The activation; the ReLU by default. */
    public FcnnSpec activation(LayerSpec function) {
      return with(ACTIVATION, function);
    }

    /** The tap on the output's own position; the first by default. */
    public FcnnSpec anchor(Anchor... byAxis) {
      return with(ANCHOR, new PerAxis<>(List.of(byAxis)));
    }

    /** How the weights start, in place of {@code init} under {@code train}. */
    public FcnnSpec init(Initializer.Scheme scheme) {
      return with(Initializer.Scheme.OPTION, scheme);
    }
  }

  /** A {@code residual} block. */
  public static final class ResidualSpec extends LayerSpec.Typed<ResidualSpec> {
    /** The option {@code scale}. */
    public static final Option<Double> SCALE = Option.number("scale").orElse(1.0);

    /** No options yet. */
    public ResidualSpec() {
      super("residual");
    }

    /** The factor on the inner layers' output; 1 by default. */
    public ResidualSpec scale(double factor) {
      return with(SCALE, factor);
    }
  }

  /** How a flow takes a step. */
  public enum Solver {
    /** The classical Runge–Kutta method, with four slopes. */
    RK4,
    /** Euler's method, with one slope. */
    EULER
  }

  /** A {@code flow}. */
  public static final class FlowSpec extends LayerSpec.Typed<FlowSpec> {
    /** The option {@code time}. */
    public static final Option<Double> TIME = Option.number("time").orElse(1.0);

    /** The option {@code steps}. */
    public static final Option<Integer> STEPS = Option.integer("steps", 1, MAX_REPEATS).orElse(8);

    /** The option {@code method}. */
    public static final Option<Solver> METHOD =
        Option.choice("method", Solver.class).orElse(Solver.RK4);

    /** The option {@code learn-time}. */
    public static final Option<Boolean> LEARN_TIME = Option.flag("learn-time").orElse(false);

    /** No options yet. */
    public FlowSpec() {
      super("flow");
    }

    /** How long it runs, backward if negative; 1 by default. */
    public FlowSpec time(double span) {
      return with(TIME, span);
    }

    /** The number of equal steps; 8 by default. */
    public FlowSpec steps(int count) {
      return with(STEPS, count);
    }

    /** The solver; Runge–Kutta by default. */
    public FlowSpec method(Solver solver) {
      return with(METHOD, solver);
    }

    /** Makes the time a weight. */
    public FlowSpec learnTime() {
      return with(LEARN_TIME, true);
    }
  }

  /** How the outputs of branches become one. */
  public enum Join {
    /** They are added. */
    SUM,
    /** They are multiplied. */
    PRODUCT,
    /** Their channels follow each other. */
    CONCAT
  }

  /** A {@code parallel} layer, which needs its branches and one way to join them. */
  public static final class ParallelSpec extends LayerSpec.Typed<ParallelSpec> {
    /** The option {@code branches}. */
    public static final Option<List<List<LayerSpec>>> BRANCHES =
        Option.layers("branches")
            .list()
            .where(
                branches -> !branches.isEmpty() && branches.size() <= 1000,
                "1 to 1000 lists of layers");

    /** The option {@code join}. */
    public static final Option<Join> JOIN = Option.choice("join", Join.class);

    /** No options yet. */
    public ParallelSpec() {
      super("parallel");
    }

    /** One more branch; with no layers it is the identity. */
    public ParallelSpec branch(LayerSpec... layers) {
      List<Object> branches =
          new ArrayList<>((List<?>) options().getOrDefault(BRANCHES.name(), List.of()));
      branches.add(List.of(layers));
      return with(BRANCHES.name(), branches);
    }

    /** Adds the branches. */
    public ParallelSpec sum() {
      return with(JOIN, Join.SUM);
    }

    /** Multiplies the branches. */
    public ParallelSpec product() {
      return with(JOIN, Join.PRODUCT);
    }

    /** Joins the branches' channels. */
    public ParallelSpec concat() {
      return with(JOIN, Join.CONCAT);
    }
  }

  /** A {@code pool} layer. */
  public static final class PoolSpec extends LayerSpec.Typed<PoolSpec> {
    /** The option {@code operator}. */
    public static final Option<LayerSpec> OPERATOR = Option.spec("operator");

    /** The option {@code window}. */
    public static final Option<PerAxis<Integer>> WINDOW =
        Option.integer("window", 1, MAX_SIZE).perAxis().optional();

    /** The option {@code stride}. */
    public static final Option<PerAxis<Integer>> STRIDE =
        Option.count("stride").perAxis().optional();

    /** The option {@code padding}. */
    public static final Option<PerAxis<Padding>> PADDING =
        Option.choice("padding", Padding.class)
            .where(kind -> kind != Padding.ZEROS, "none or circular")
            .orElse(Padding.NONE)
            .perAxis();

    /** No options yet. */
    public PoolSpec() {
      super("pool");
    }

    /** Pools windows of this size, rather than all of space. */
    public PoolSpec window(int... byAxis) {
      return with(WINDOW, PerAxis.of(byAxis));
    }

    /** The step between windows; their size by default. */
    public PoolSpec stride(int... byAxis) {
      return with(STRIDE, PerAxis.of(byAxis));
    }

    /** None, which is the default, or circular. */
    public PoolSpec padding(Padding... byAxis) {
      return with(PADDING, new PerAxis<>(List.of(byAxis)));
    }

    /** Centres the windows, and lets them wrap around. */
    public PoolSpec circular() {
      return padding(Padding.CIRCULAR);
    }
  }

  /** A {@code polyphase} or {@code polyphase-down} layer. */
  public static final class PolyphaseSpec extends LayerSpec.Typed<PolyphaseSpec> {
    /** The layer of this name, with no options yet. */
    public PolyphaseSpec(String name) {
      super(name);
    }

    /** The distance between the points of the coarse grid; 2 by default. */
    public PolyphaseSpec stride(int... byAxis) {
      return with(POLYPHASE_STRIDE, PerAxis.of(byAxis));
    }
  }

  /** What upsampling puts between the entries. */
  public enum Interpolation {
    /** Copies of the nearest. */
    NEAREST,
    /** A line between the centres of the cells. */
    LINEAR,
    /** Zeros. */
    ZEROS
  }

  /** An {@code upsample} layer. */
  public static final class UpsampleSpec extends LayerSpec.Typed<UpsampleSpec> {
    /** The option {@code factor}. */
    public static final Option<PerAxis<Integer>> FACTOR =
        Option.integer("factor", 1, MAX_SIZE).orElse(2).perAxis();

    /** The option {@code mode}. */
    public static final Option<Interpolation> MODE =
        Option.choice("mode", Interpolation.class).orElse(Interpolation.NEAREST);

    /** No options yet. */
    public UpsampleSpec() {
      super("upsample");
    }

    /** The outputs for each input; 2 by default. */
    public UpsampleSpec factor(int... byAxis) {
      return with(FACTOR, PerAxis.of(byAxis));
    }

    /** What fills the gaps; the nearest entry by default. */
    public UpsampleSpec mode(Interpolation filling) {
      return with(MODE, filling);
    }
  }

  /**
   * How a normalisation removes the spread of complex values. Real ones are divided by their
   * deviation.
   */
  public enum Spread {
    /** The parts become uncorrelated, each with variance 1. */
    WHITEN,
    /** The mean squared modulus becomes 1, and the phase is kept. */
    MODULUS
  }

  /**
   * A normalisation.
   *
   * @param <S> the subclass
   */
  public abstract static class NormalizationSpec<S extends NormalizationSpec<S>>
      extends LayerSpec.Typed<S> {
    /** The option {@code method}. */
    public static final Option<Spread> METHOD =
        Option.choice("method", Spread.class).orElse(Spread.WHITEN);

    /** The option {@code eps}. */
    public static final Option<Double> EPS =
        Option.number("eps").where(eps -> eps >= 1e-30, "a number from 1e-30").orElse(1e-5);

    /** The option {@code affine}. */
    public static final Option<Boolean> AFFINE = Option.flag("affine").orElse(true);

    NormalizationSpec(String name) {
      super(name);
    }

    /** How the spread is removed; by whitening, except in {@code rms-norm}. */
    public final S method(Spread spread) {
      return with(METHOD, spread);
    }

    /** What is added to the variance; 1e-5 by default. */
    public final S eps(double floor) {
      return with(EPS, floor);
    }

    /** Whether a learned gain and bias follow, as they do by default. */
    public final S affine(boolean learned) {
      return with(AFFINE, learned);
    }
  }

  /** A {@code layer-norm}, {@code group-norm} or {@code rms-norm} layer. */
  public static final class SampleNormSpec extends NormalizationSpec<SampleNormSpec> {
    /** The layer of this name, with no options yet. */
    public SampleNormSpec(String name) {
      super(name);
    }
  }

  /** A {@code batch-norm} layer. */
  public static final class BatchNormSpec extends NormalizationSpec<BatchNormSpec> {
    /** The option {@code momentum}. */
    public static final Option<Double> MOMENTUM =
        Option.number("momentum")
            .where(share -> share >= 0 && share <= 1, "a number from 0 to 1")
            .orElse(0.1);

    /** No options yet. */
    public BatchNormSpec() {
      super("batch-norm");
    }

    /** How far a step moves the running statistics toward the batch's; 0.1 by default. */
    public BatchNormSpec momentum(double share) {
      return with(MOMENTUM, share);
    }
  }

  /** A {@code select} layer, which takes either a list of channels or a range. */
  public static final class SelectSpec extends LayerSpec.Typed<SelectSpec> {
    /** The option {@code channels}. */
    public static final Option<List<Integer>> CHANNELS =
        Option.integer("channels", 0, Integer.MAX_VALUE)
            .perAxis()
            .map(PerAxis::values)
            .where(channels -> !channels.isEmpty(), "a channel's number from 0, or a list of them")
            .optional();

    /** The option {@code from}. */
    public static final Option<Integer> FROM =
        Option.integer("from", 0, Integer.MAX_VALUE).orElse(0);

    /** The option {@code to}. */
    public static final Option<Integer> TO = Option.count("to").optional();

    /** No options yet. */
    public SelectSpec() {
      super("select");
    }

    /** These channels, counted from 0, in this order. */
    public SelectSpec channels(int... numbers) {
      return with(CHANNELS, PerAxis.of(numbers).values());
    }

    /** The first channel of the range; 0 by default. */
    public SelectSpec from(int first) {
      return with(FROM, first);
    }

    /** The first channel past the range; the end by default. */
    public SelectSpec to(int end) {
      return with(TO, end);
    }
  }

  /** A {@code crop} layer, which takes either a size or a margin. */
  public static final class CropSpec extends LayerSpec.Typed<CropSpec> {
    /** The option {@code size}. */
    public static final Option<PerAxis<Integer>> SIZE = Option.count("size").perAxis().optional();

    /** The option {@code start}. */
    public static final Option<PerAxis<Integer>> START =
        Option.integer("start", 0, Integer.MAX_VALUE).perAxis().optional();

    /** The option {@code margin}. */
    public static final Option<PerAxis<Integer>> MARGIN =
        Option.integer("margin", 0, 1 << 29).perAxis().optional();

    /** No options yet. */
    public CropSpec() {
      super("crop");
    }

    /** The size of the box. */
    public CropSpec size(int... byAxis) {
      return with(SIZE, PerAxis.of(byAxis));
    }

    /** Where a box of a given size starts; it is centred by default. */
    public CropSpec start(int... byAxis) {
      return with(START, PerAxis.of(byAxis));
    }

    /** What is cut from both ends. */
    public CropSpec margin(int... byAxis) {
      return with(MARGIN, PerAxis.of(byAxis));
    }
  }

  /** An {@code fft} or {@code ifft} layer. */
  public static final class FftSpec extends LayerSpec.Typed<FftSpec> {
    /** The option {@code centered}. */
    public static final Option<Boolean> CENTERED = Option.flag("centered").orElse(false);

    /** The option {@code orthonormal}. */
    public static final Option<Boolean> ORTHONORMAL = Option.flag("orthonormal").orElse(false);

    /** The option {@code along}. */
    public static final Option<PerAxis<Boolean>> ALONG =
        Option.flag("along").orElse(true).perAxis();

    /** The layer of this name, with no options yet. */
    public FftSpec(String name) {
      super(name);
    }

    /** Counts positions and frequencies from the middle. */
    public FftSpec centered() {
      return with(CENTERED, true);
    }

    /** Divides both directions by the root of the length. */
    public FftSpec orthonormal() {
      return with(ORTHONORMAL, true);
    }

    /** Which axes are transformed; all by default. */
    public FftSpec along(boolean... byAxis) {
      return with(ALONG, new PerAxis<>(Booleans.asList(byAxis)));
    }
  }

  /** A {@code spectral-conv} layer. */
  public static final class SpectralConvSpec extends LayerSpec.Typed<SpectralConvSpec> {
    /** The option {@code modes}. */
    public static final Option<PerAxis<Integer>> MODES =
        Option.integer("modes", 1, MAX_SIZE).perAxis();

    /** No options yet. */
    public SpectralConvSpec() {
      super("spectral-conv");
    }

    /** The number of output channels. */
    public SpectralConvSpec channels(int count) {
      return with(KernelSpec.CHANNELS, count);
    }

    /** Keeps the frequencies whose modulus is less than this. */
    public SpectralConvSpec modes(int... byAxis) {
      return with(MODES, PerAxis.of(byAxis));
    }
  }

  /** A {@code spectral-pool} layer, which takes either a factor or a size. */
  public static final class SpectralPoolSpec extends LayerSpec.Typed<SpectralPoolSpec> {
    /** The option {@code factor}. */
    public static final Option<PerAxis<Integer>> FACTOR =
        Option.count("factor").orElse(2).perAxis();

    /** The option {@code size}. */
    public static final Option<PerAxis<Integer>> SIZE = Option.count("size").perAxis().optional();

    /** No options yet. */
    public SpectralPoolSpec() {
      super("spectral-pool");
    }

    /** What the size is divided by; 2 by default. */
    public SpectralPoolSpec factor(int... byAxis) {
      return with(FACTOR, PerAxis.of(byAxis));
    }

    /** The output's size. */
    public SpectralPoolSpec size(int... byAxis) {
      return with(SIZE, PerAxis.of(byAxis));
    }
  }

  /**
   * A layer with self-attention.
   *
   * @param <S> the subclass
   */
  public abstract static class HeadsSpec<S extends HeadsSpec<S>> extends WeightedSpec<S> {
    /** The option {@code heads}. */
    public static final Option<Integer> HEADS = Option.count("heads").orElse(1);

    /** The option {@code causal}. */
    public static final Option<Boolean> CAUSAL = Option.flag("causal").orElse(false);

    /** The option {@code dropout}. */
    public static final Option<Double> DROPOUT = share("dropout").orElse(0.0);

    HeadsSpec(String name) {
      super(name);
    }

    /** The number of heads, which must divide the channels. */
    public final S heads(int count) {
      return with(HEADS, count);
    }

    /** Hides later positions. */
    public final S causal() {
      return with(CAUSAL, true);
    }

    /** The share of values that training drops; none by default. */
    public final S dropout(double rate) {
      return with(DROPOUT, rate);
    }
  }

  /** An {@code attention} layer. */
  public static final class AttentionSpec extends HeadsSpec<AttentionSpec> {
    /** No options yet. */
    public AttentionSpec() {
      super("attention");
    }
  }

  /** A {@code transformer} block. */
  public static final class TransformerSpec extends HeadsSpec<TransformerSpec> {
    /** The option {@code hidden}. */
    public static final Option<Integer> HIDDEN = Option.count("hidden").optional();

    /** The option {@code activation}. */
    public static final Option<LayerSpec> ACTIVATION =
        Option.activation("activation").orElse(LayerSpec.of("split", "gelu"));

    /** The option {@code norm-first}. */
    public static final Option<Boolean> NORM_FIRST = Option.flag("norm-first").orElse(true);

    /** The option {@code norm-bias}. */
    public static final Option<Boolean> NORM_BIAS = Option.flag("norm-bias").orElse(true);

    /** No options yet. */
    public TransformerSpec() {
      super("transformer");
    }

    /** The width of the feed-forward network; four times the channels by default. */
    public TransformerSpec hidden(int width) {
      return with(HIDDEN, width);
    }

    /** Its activation; the GELU of each part by default, where PyTorch's is the ReLU. */
    public TransformerSpec activation(LayerSpec function) {
      return with(ACTIVATION, function);
    }

    /** Whether each norm precedes its branch, which is the default here but not in PyTorch. */
    public TransformerSpec normFirst(boolean first) {
      return with(NORM_FIRST, first);
    }

    /** Whether the norms have a bias, as they do by default. */
    public TransformerSpec normBias(boolean added) {
      return with(NORM_BIAS, added);
    }

    /** How the norms remove the spread; by whitening by default. */
    public TransformerSpec method(Spread spread) {
      return with(NormalizationSpec.METHOD, spread);
    }

    /** What the norms add to the variance; 1e-5 by default. */
    public TransformerSpec eps(double floor) {
      return with(NormalizationSpec.EPS, floor);
    }
  }

  /** Which states a recurrence gives. */
  public enum RecurrentOutput {
    /** The one at each position. */
    SEQUENCE,
    /** The final one, with no spatial axis. */
    LAST
  }

  /** A {@code gru} or {@code lstm} layer. */
  public static final class RecurrentSpec extends WeightedSpec<RecurrentSpec> {
    /** The option {@code units}. */
    public static final Option<Integer> UNITS = Option.integer("units", 1, MAX_SIZE);

    /** The option {@code activation}. */
    public static final Option<LayerSpec> ACTIVATION = Option.activation("activation").optional();

    /** The option {@code bidirectional}. */
    public static final Option<Boolean> BIDIRECTIONAL = Option.flag("bidirectional").orElse(false);

    /** The option {@code output}. */
    public static final Option<RecurrentOutput> OUTPUT =
        Option.choice("output", RecurrentOutput.class).orElse(RecurrentOutput.SEQUENCE);

    /** The layer of this name, with no options yet. */
    public RecurrentSpec(String name) {
      super(name);
    }

    /** The channels of the state. */
    public RecurrentSpec units(int count) {
      return with(UNITS, count);
    }

    /** The activation; {@code tanh} by default, or {@code polar-tanh} on complex input. */
    public RecurrentSpec activation(LayerSpec function) {
      return with(ACTIVATION, function);
    }

    /** Adds the channels of a second pass, from the end. */
    public RecurrentSpec bidirectional() {
      return with(BIDIRECTIONAL, true);
    }

    /** Gives only the final state, with no spatial axis. */
    public RecurrentSpec lastOutput() {
      return with(OUTPUT, RecurrentOutput.LAST);
    }
  }

  /** The layer {@code lru}. */
  public static final class LruSpec extends LayerSpec.Typed<LruSpec> {
    /** The option {@code min-radius}. */
    public static final Option<Double> MIN_RADIUS = Option.number("min-radius").orElse(0.0);

    /** The option {@code max-radius}. */
    public static final Option<Double> MAX_RADIUS = Option.number("max-radius").orElse(0.99);

    /** The option {@code max-phase}. */
    public static final Option<Double> MAX_PHASE = Option.number("max-phase").orElse(Math.TAU);

    /** The layer with no options yet. */
    public LruSpec() {
      super("lru");
    }

    /** The number of complex states. */
    public LruSpec units(int count) {
      return with(RecurrentSpec.UNITS, count);
    }

    /** The least modulus of the first poles. */
    public LruSpec minRadius(double radius) {
      return with(MIN_RADIUS, radius);
    }

    /** The largest modulus of the first poles, below 1. The nearer to 1, the longer the memory. */
    public LruSpec maxRadius(double radius) {
      return with(MAX_RADIUS, radius);
    }

    /** The largest angle of the first poles, in radians a step. */
    public LruSpec maxPhase(double angle) {
      return with(MAX_PHASE, angle);
    }
  }

  /** A {@code prelu} activation. */
  public static final class PreluSpec extends LayerSpec.Typed<PreluSpec> {
    /** The option {@code slope}. */
    public static final Option<Double> SLOPE = Option.number("slope").orElse(0.25);

    /** The option {@code per-channel}. */
    public static final Option<Boolean> PER_CHANNEL = Option.flag("per-channel").orElse(true);

    /** No options yet. */
    public PreluSpec() {
      super("prelu");
    }

    /** Where the learned slope starts; 0.25 by default. */
    public PreluSpec slope(double initial) {
      return with(SLOPE, initial);
    }

    /** Whether each channel has its own slope, which is the default here but not in PyTorch. */
    public PreluSpec perChannel(boolean own) {
      return with(PER_CHANNEL, own);
    }
  }

  /** An activation that is typed as a formula. */
  public static final class FormulaSpec extends LayerSpec.Typed<FormulaSpec> {
    /** The option {@code formula}. */
    public static final Option<String> FORMULA = Option.text("formula");

    /** The option {@code options}. */
    public static final Option<Map<String, Complex>> NUMBERS = Option.complex("options").table();

    /** The option {@code parameters}: for each name, what makes the parameter of that name. */
    public static final Option<Map<String, Function<String, Activation.Parameter>>> PARAMETERS =
        Option.of(
                "parameters",
                "a first value, or {initial, type, per-channel}",
                FormulaSpec::learned)
            .table();

    private static final Option<Complex> INITIAL = Option.complex("initial");
    private static final Option<Domain> TYPE = Option.choice("type", Domain.class).optional();
    private static final Option<Boolean> PER_CHANNEL = Option.flag("per-channel").orElse(true);

    /** No options yet. */
    public FormulaSpec() {
      super("activation");
    }

    /** Gives a name in the formula a fixed real value. */
    public FormulaSpec option(String name, double value) {
      return withEntry(NUMBERS, name, value);
    }

    /** Gives a name in the formula a fixed complex value. */
    public FormulaSpec option(String name, Complex value) {
      return withEntry(NUMBERS, name, value);
    }

    /** Makes a name in the formula a real weight, learned for each channel. */
    public FormulaSpec parameter(String name, double initial) {
      return withEntry(PARAMETERS, name, initial);
    }

    /** Makes a name in the formula a weight of any kind. */
    public FormulaSpec parameter(Activation.Parameter weight) {
      return withEntry(
          PARAMETERS,
          weight.name(),
          Map.of(
              INITIAL.name(),
              weight.initial(),
              TYPE.name(),
              weight.domain(),
              PER_CHANNEL.name(),
              weight.perChannel()));
    }

    private FormulaSpec withEntry(Option<?> table, String name, Object value) {
      Map<Object, Object> entries =
          new LinkedHashMap<>((Map<?, ?>) options().getOrDefault(table.name(), Map.of()));
      entries.put(name, value);
      return with(table.name(), entries);
    }

    private static Function<String, Activation.Parameter> learned(Object value, Origin origin) {
      Options given =
          Options.of(
              List.of(INITIAL, TYPE, PER_CHANNEL),
              LayerSpec.of("parameter", value).options(),
              origin);
      Complex initial = given.get(INITIAL);
      // A start written as 1+0i asks for a complex parameter.
      boolean isComplex =
          initial.im() != 0 || (value instanceof String text && text.strip().matches(".*[ij]"));
      Domain domain = given.find(TYPE).orElse(isComplex ? Domain.COMPLEX : Domain.REAL);
      return name -> new Activation.Parameter(name, domain, given.get(PER_CHANNEL), initial);
    }
  }

  /** What extends an axis. */
  public enum Filling {
    /** Zeros. */
    ZEROS,
    /** The mirror image about the value at the end. */
    REFLECT,
    /** Copies of the value at the end. */
    REPLICATE,
    /** The other end. */
    CIRCULAR
  }

  /** A {@code pad} layer, which takes either a margin or an amount for each end. */
  public static final class PadSpec extends LayerSpec.Typed<PadSpec> {
    /** The option {@code margin}. */
    public static final Option<PerAxis<Integer>> MARGIN = amount("margin");

    /** The option {@code before}. */
    public static final Option<PerAxis<Integer>> BEFORE = amount("before");

    /** The option {@code after}. */
    public static final Option<PerAxis<Integer>> AFTER = amount("after");

    /** The option {@code mode}. */
    public static final Option<PerAxis<Filling>> MODE =
        Option.choice("mode", Filling.class).orElse(Filling.ZEROS).perAxis();

    /** No options yet. */
    public PadSpec() {
      super("pad");
    }

    private static Option<PerAxis<Integer>> amount(String name) {
      return Option.integer(name, 0, 1 << 28).orElse(0).perAxis();
    }

    /** What is added at both ends. */
    public PadSpec margin(int... byAxis) {
      return with(MARGIN, PerAxis.of(byAxis));
    }

    /** What is added at the start. */
    public PadSpec before(int... byAxis) {
      return with(BEFORE, PerAxis.of(byAxis));
    }

    /** What is added at the end. */
    public PadSpec after(int... byAxis) {
      return with(AFTER, PerAxis.of(byAxis));
    }

    /** What the new positions hold. */
    public PadSpec mode(Filling... byAxis) {
      return with(MODE, new PerAxis<>(List.of(byAxis)));
    }
  }

  /** An {@code embedding} layer. */
  public static final class EmbeddingSpec extends LayerSpec.Typed<EmbeddingSpec> {
    /** The option {@code entries}. */
    public static final Option<Integer> ENTRIES = Option.integer("entries", 1, 1 << 24);

    /** The option {@code channels}. */
    public static final Option<Integer> CHANNELS = Option.integer("channels", 1, MAX_SIZE);

    /** The option {@code type}. */
    public static final Option<Domain> TYPE =
        Option.choice("type", Domain.class).orElse(Domain.REAL);

    /** No options yet. */
    public EmbeddingSpec() {
      super("embedding");
    }

    /** Whether the vectors are real or complex. */
    public EmbeddingSpec type(Domain type) {
      return with(TYPE, type);
    }
  }

  /**
   * The window of a short-time Fourier transform; each is periodic, as PyTorch's are by default.
   */
  public enum Window {
    /** (1 − cos) / 2. */
    HANN,
    /** The root of {@link #HANN}. */
    SQRT_HANN,
    /** 0.54 − 0.46 cos. */
    HAMMING,
    /** 1. */
    RECTANGULAR;

    /** Its value at this fraction of a frame. */
    public double at(double fraction) {
      double sine = Math.sin(Math.PI * fraction);
      return switch (this) {
        case HANN -> sine * sine;
        case SQRT_HANN -> sine;
        case HAMMING -> 0.08 + 0.92 * sine * sine;
        case RECTANGULAR -> 1;
      };
    }
  }

  /** Where an {@code stft} puts its frequencies. */
  public enum Frequency {
    /** Among the channels: [channels · frequencies, frames]. */
    CHANNELS,
    /** On an axis of their own: [channels, frequencies, frames]. */
    AXIS
  }

  /**
   * What {@code stft} and {@code istft} share.
   *
   * @param <S> the subclass
   */
  public abstract static class FrameSpec<S extends FrameSpec<S>> extends LayerSpec.Typed<S> {
    /** The option {@code size}. */
    public static final Option<Integer> SIZE = Option.integer("size", 2, MAX_SIZE);

    /** The option {@code hop}. */
    public static final Option<Integer> HOP = Option.integer("hop", 1, MAX_SIZE).optional();

    /** The option {@code window}. */
    public static final Option<Window> WINDOW =
        Option.choice("window", Window.class).orElse(Window.HANN);

    /** The option {@code center}. */
    public static final Option<Boolean> CENTER = Option.flag("center").orElse(true);

    private FrameSpec(String name) {
      super(name);
    }

    /** The distance from one frame to the next; a quarter of the size by default. */
    public S hop(int positions) {
      return with(HOP, positions);
    }

    /** The window. */
    public S window(Window window) {
      return with(WINDOW, window);
    }

    /** Whether frame t has its centre, rather than its start, at t · hop. */
    public S center(boolean centres) {
      return with(CENTER, centres);
    }
  }

  /** An {@code stft} layer. */
  public static final class StftSpec extends FrameSpec<StftSpec> {
    /** The option {@code padding}. */
    public static final Option<Filling> PADDING =
        Option.choice("padding", Filling.class).orElse(Filling.REFLECT);

    /** The option {@code frequency}. */
    public static final Option<Frequency> FREQUENCY =
        Option.choice("frequency", Frequency.class).orElse(Frequency.CHANNELS);

    /** No options yet. */
    public StftSpec() {
      super("stft");
    }

    /** What centred frames find past the ends. */
    public StftSpec padding(Filling filling) {
      return with(PADDING, filling);
    }

    /** Where the frequencies go. */
    public StftSpec frequency(Frequency place) {
      return with(FREQUENCY, place);
    }
  }

  /** An {@code istft} layer. */
  public static final class IstftSpec extends FrameSpec<IstftSpec> {
    /** The option {@code type}. */
    public static final Option<Domain> TYPE = EmbeddingSpec.TYPE;

    /** The option {@code length}. */
    public static final Option<Integer> LENGTH = Option.count("length").optional();

    /** No options yet. */
    public IstftSpec() {
      super("istft");
    }

    /** Whether the signal is real, so that only half of its frequencies are given, or complex. */
    public IstftSpec type(Domain type) {
      return with(TYPE, type);
    }

    /** The length of the output, whatever that of the input. */
    public IstftSpec length(int positions) {
      return with(LENGTH, positions);
    }
  }
}
