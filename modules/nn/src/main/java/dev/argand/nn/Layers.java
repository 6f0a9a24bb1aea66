package dev.argand.nn;

import com.google.common.primitives.Ints;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.core.spec.LayerSpecs.AttentionSpec;
import dev.argand.core.spec.LayerSpecs.BatchNormSpec;
import dev.argand.core.spec.LayerSpecs.ConvSpec;
import dev.argand.core.spec.LayerSpecs.ConvTransposeSpec;
import dev.argand.core.spec.LayerSpecs.CropSpec;
import dev.argand.core.spec.LayerSpecs.DenseSpec;
import dev.argand.core.spec.LayerSpecs.EmbeddingSpec;
import dev.argand.core.spec.LayerSpecs.FcnnSpec;
import dev.argand.core.spec.LayerSpecs.FftSpec;
import dev.argand.core.spec.LayerSpecs.FlowSpec;
import dev.argand.core.spec.LayerSpecs.FormulaSpec;
import dev.argand.core.spec.LayerSpecs.FrameSpec;
import dev.argand.core.spec.LayerSpecs.IstftSpec;
import dev.argand.core.spec.LayerSpecs.LruSpec;
import dev.argand.core.spec.LayerSpecs.PadSpec;
import dev.argand.core.spec.LayerSpecs.ParallelSpec;
import dev.argand.core.spec.LayerSpecs.PolyphaseSpec;
import dev.argand.core.spec.LayerSpecs.PoolSpec;
import dev.argand.core.spec.LayerSpecs.PreluSpec;
import dev.argand.core.spec.LayerSpecs.QuantizeSpec;
import dev.argand.core.spec.LayerSpecs.RecurrentSpec;
import dev.argand.core.spec.LayerSpecs.ResidualSpec;
import dev.argand.core.spec.LayerSpecs.SampleNormSpec;
import dev.argand.core.spec.LayerSpecs.SelectSpec;
import dev.argand.core.spec.LayerSpecs.SpectralConvSpec;
import dev.argand.core.spec.LayerSpecs.SpectralPoolSpec;
import dev.argand.core.spec.LayerSpecs.StftSpec;
import dev.argand.core.spec.LayerSpecs.TransformerSpec;
import dev.argand.core.spec.LayerSpecs.UpsampleSpec;
import java.util.List;

/**
 * A factory for every built-in layer, activation and pooling, to be imported statically. A factory
 * takes what its layer needs, and the result has a method for each further option:
 *
 * {@snippet :
 * Model.of(complex(1, 256), conv(8, 3).stride(2).causal(), modRelu(), pool(mean()), dense(4));
 * }
 */
public final class Layers {
  private Layers() {}

  /** Any layer by its name; {@link LayerSpec#with(String, Object)} adds its options. */
  public static LayerSpec layer(String name) {
    return LayerSpec.of(name);
  }

  /** An activation by its name or its formula. */
  public static LayerSpec activation(String nameOrFormula) {
    return LayerSpec.activation(nameOrFormula);
  }

  // Linear layers

  /** W x + b, on input without spatial axes. */
  public static DenseSpec dense(int units) {
    return new DenseSpec().units(units);
  }

  /** A cross-correlation with the same kernel size along each axis. */
  public static ConvSpec conv(int channels, int kernel) {
    return new ConvSpec().channels(channels).kernel(kernel);
  }

  /** The transpose of {@link #conv}; a stride upsamples. */
  public static ConvTransposeSpec convTranspose(int channels, int kernel) {
    return new ConvTransposeSpec().channels(channels).kernel(kernel);
  }

  /** A circular convolution, an activation and a sum to one channel. */
  public static FcnnSpec fcnn(int channels, int kernel, LayerSpec activation) {
    return new FcnnSpec().channels(channels).kernel(kernel).activation(activation);
  }

  /** The same, with the activation as a name or a formula. */
  public static FcnnSpec fcnn(int channels, int kernel, String activation) {
    return fcnn(channels, kernel, relu()).with(FcnnSpec.ACTIVATION.name(), activation);
  }

  // Containers

  /** The layers in order. */
  public static LayerSpec sequence(LayerSpec... layers) {
    return layer("sequence").with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** That many copies of the layers, each with its own weights. */
  public static LayerSpec repeat(int times, LayerSpec... layers) {
    return layer("repeat").with(LayerSpecs.TIMES, times).with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** The layers that many times, with one set of weights. */
  public static LayerSpec tiedRepeat(int times, LayerSpec... layers) {
    return repeat(times, layers).with(LayerSpecs.TIED, true);
  }

  /** The state after each of so many steps of the same layers, along a new first spatial axis. */
  public static LayerSpec rollout(int steps, LayerSpec... layers) {
    return layer("rollout")
        .with(LayerSpecs.ROLLOUT_STEPS, steps)
        .with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** x + f(x). */
  public static ResidualSpec residual(LayerSpec... layers) {
    return new ResidualSpec().with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** The solution of x′ = f(x) at time 1. */
  public static FlowSpec flow(LayerSpec... layers) {
    return new FlowSpec().with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** Branches on the same input: {@code parallel().branch(conv(4, 3)).branch().concat()}. */
  public static ParallelSpec parallel() {
    return new ParallelSpec();
  }

  /** Branches on the same input, joined by {@code sum}, {@code product} or {@code concat}. */
  public static ParallelSpec parallel(
      String join, List<? extends List<? extends LayerSpec>> branches) {
    return parallel()
        .with(ParallelSpec.JOIN.name(), join)
        .with(ParallelSpec.BRANCHES.name(), branches);
  }

  // Named values

  /** A formula over named values and {@code z}, the value before. */
  public static LayerSpec compute(String formula) {
    return layer("compute").with(LayerSpecs.COMPUTED.name(), formula);
  }

  /** The channels of named values, one after another; {@code z} is the value before. */
  public static LayerSpec concat(String... names) {
    return layer("concat").with(LayerSpecs.JOINED, List.of(names));
  }

  /** The earlier item of this name again, with its weights. */
  public static LayerSpec reuse(String name) {
    return layer("reuse").with(LayerSpecs.REUSED, name);
  }

  // Conversions

  /** |z|, as real values. */
  public static LayerSpec modulus() {
    return layer("modulus");
  }

  /** The real parts. */
  public static LayerSpec real() {
    return layer("real");
  }

  /** The imaginary parts, as real values. */
  public static LayerSpec imag() {
    return layer("imag");
  }

  /** The angle from −π to π, and 0 at 0. */
  public static LayerSpec arg() {
    return layer("arg");
  }

  /** C complex channels as C real parts, then C imaginary parts. */
  public static LayerSpec toReal() {
    return layer("to-real");
  }

  /** C real parts, then C imaginary parts, as C complex channels. */
  public static LayerSpec toComplex() {
    return layer("to-complex");
  }

  /** All entries as channels, in row-major order. */
  public static LayerSpec flatten() {
    return layer("flatten");
  }

  /** Real logits as probabilities over the channels. */
  public static LayerSpec softmax() {
    return layer("softmax");
  }

  /** Rounds and saturates to a fixed-point word of so many bits. */
  public static QuantizeSpec quantize(int bits) {
    return new QuantizeSpec().bits(bits);
  }

  // Normalisation and dropout

  /** Normalises each channel over the batch and space. */
  public static BatchNormSpec batchNorm() {
    return new BatchNormSpec();
  }

  /** Normalises over the channels at each position. */
  public static SampleNormSpec layerNorm() {
    return new SampleNormSpec("layer-norm");
  }

  /** Normalises each group of channels over its channels and space. */
  public static SampleNormSpec groupNorm(int groups) {
    return new SampleNormSpec("group-norm").with(LayerSpecs.GROUPS, groups);
  }

  /** Divides by the root mean square of the channels at each position. */
  public static SampleNormSpec rmsNorm() {
    return new SampleNormSpec("rms-norm");
  }

  /** Zeroes this share of the entries in training. */
  public static LayerSpec dropout(double rate) {
    return layer("dropout").with(LayerSpecs.RATE, rate);
  }

  /** Zeroes this share of the channels in training. */
  public static LayerSpec channelDropout(double rate) {
    return layer("channel-dropout").with(LayerSpecs.RATE, rate);
  }

  // Channels, boxes and resolution

  /** Picks channels: {@code select().channels(2, 0)} or {@code select().from(1).to(3)}. */
  public static SelectSpec select() {
    return new SelectSpec();
  }

  /** The sum of all channels. */
  public static LayerSpec channelSum() {
    return layer("channel-sum");
  }

  /** The sum of each group of neighbouring channels. */
  public static LayerSpec channelSum(int groups) {
    return channelSum().with(LayerSpecs.GROUPS, groups);
  }

  /** Cuts a box out of space: {@code crop().size(32)} or {@code crop().margin(2)}. */
  public static CropSpec crop() {
    return new CropSpec();
  }

  /** Extends space at its ends: {@code pad().margin(2)} or {@code pad().before(3)}. */
  public static PadSpec pad() {
    return new PadSpec();
  }

  /**
   * The same entries under another shape, channels first; one size may be −1, for all that is left.
   */
  public static LayerSpec reshape(int... sizes) {
    return LayerSpec.of("reshape").with(LayerSpecs.SHAPE, Ints.asList(sizes));
  }

  /** The last two axes swapped. */
  public static LayerSpec transpose() {
    return LayerSpec.of("transpose");
  }

  /** Axis j of the output is axis {@code order[j]} of the input; the channels are axis 0. */
  public static LayerSpec transpose(int... order) {
    return transpose().with(LayerSpecs.ORDER, Ints.asList(order));
  }

  /** Appends the coordinate j / n along each spatial axis as a channel. */
  public static LayerSpec coordinates() {
    return LayerSpec.of("coordinates");
  }

  /** As {@link #coordinates()}; with the end point, they are j / (n − 1). */
  public static LayerSpec coordinates(boolean endpoint) {
    return coordinates().with(LayerSpecs.ENDPOINT, endpoint);
  }

  /** A learned vector of so many channels for each index below {@code entries}. */
  public static EmbeddingSpec embedding(int entries, int channels) {
    return new EmbeddingSpec()
        .with(EmbeddingSpec.ENTRIES, entries)
        .with(EmbeddingSpec.CHANNELS, channels);
  }

  /** The short-time Fourier transform, with frames of this size. */
  public static StftSpec stft(int size) {
    return new StftSpec().with(FrameSpec.SIZE, size);
  }

  /** The inverse of {@link #stft}. */
  public static IstftSpec istft(int size) {
    return new IstftSpec().with(FrameSpec.SIZE, size);
  }

  /** Raises the resolution by the same factor along each axis. */
  public static UpsampleSpec upsample(int factor) {
    return new UpsampleSpec().factor(factor);
  }

  /** Runs the layers at a lower resolution, and stays shift-equivariant. */
  public static PolyphaseSpec polyphase(LayerSpec... layers) {
    return new PolyphaseSpec("polyphase").with(LayerSpecs.LAYERS, List.of(layers));
  }

  /** Downsamples on a grid that moves with the input. */
  public static PolyphaseSpec polyphaseDown() {
    return new PolyphaseSpec("polyphase-down");
  }

  // Fourier layers, attention and recurrence

  /** The discrete Fourier transform over space. */
  public static FftSpec fft() {
    return new FftSpec("fft");
  }

  /** The inverse of {@link #fft}. */
  public static FftSpec ifft() {
    return new FftSpec("ifft");
  }

  /** A learned matrix on each of the lowest frequencies. */
  public static SpectralConvSpec spectralConv(int channels, int modes) {
    return new SpectralConvSpec().channels(channels).modes(modes);
  }

  /** Lowers the resolution by keeping the lowest frequencies. */
  public static SpectralPoolSpec spectralPool() {
    return new SpectralPoolSpec();
  }

  /** Self-attention among the positions. */
  public static AttentionSpec attention(int heads) {
    return new AttentionSpec().heads(heads);
  }

  /** An encoder block: attention and a two-layer network, both normalised and residual. */
  public static TransformerSpec transformer(int heads) {
    return new TransformerSpec().heads(heads);
  }

  /** A gated recurrent unit along the spatial axis. */
  public static RecurrentSpec gru(int units) {
    return new RecurrentSpec("gru").units(units);
  }

  /** A diagonal complex state-space layer along the spatial axis, with so many states. */
  public static LruSpec lru(int units) {
    return new LruSpec().units(units);
  }

  /** A long short-term memory along the spatial axis. */
  public static RecurrentSpec lstm(int units) {
    return new RecurrentSpec("lstm").units(units);
  }

  // Pooling

  /** Pooling over all of space, unless a window is added: {@code pool(max()).window(2)}. */
  public static PoolSpec pool(Pooling.Spec pooling) {
    return new PoolSpec().with(PoolSpec.OPERATOR, pooling.operator());
  }

  /** The same, with the pooling by its name. */
  public static PoolSpec pool(String operator) {
    return pool(Pooling.Spec.of(operator));
  }

  /** The sum. */
  public static Pooling.Spec sum() {
    return Pooling.Spec.of("sum");
  }

  /** The mean. */
  public static Pooling.Spec mean() {
    return Pooling.Spec.of("mean");
  }

  /** The largest of real values. */
  public static Pooling.Spec max() {
    return Pooling.Spec.of("max");
  }

  /** The smallest of real values. */
  public static Pooling.Spec min() {
    return Pooling.Spec.of("min");
  }

  /** log Σ exp(x), of real values. */
  public static Pooling.Spec logSumExp() {
    return Pooling.Spec.of("logsumexp");
  }

  /** The entry of largest modulus, with its phase. */
  public static Pooling.Spec maxModulus() {
    return Pooling.Spec.of("max-modulus");
  }

  /** √Σ |z|², a real value. */
  public static Pooling.Spec l2Norm() {
    return Pooling.Spec.of("l2-norm");
  }

  /** The middle one of real values; the lower of two. */
  public static Pooling.Spec median() {
    return Pooling.Spec.of("median");
  }

  /** The mean of the k largest real values. */
  public static Pooling.Spec topK(int k) {
    return Pooling.Spec.of("top-k").with(LayerSpecs.TOP_K, k);
  }

  /** The entries weighted by the softmax of |z|. */
  public static Pooling.Spec softmaxModulus() {
    return Pooling.Spec.of("softmax-modulus");
  }

  /** The entries weighted by the softmax of beta |z|. */
  public static Pooling.Spec softmaxModulus(double beta) {
    return softmaxModulus().with(LayerSpecs.SOFTMAX_BETA, beta);
  }

  // Activations of real or complex input

  /** Any formula in z, whose other names are fixed numbers or learned parameters. */
  public static FormulaSpec formula(String text) {
    return new FormulaSpec().with(FormulaSpec.FORMULA, text);
  }

  /** f(re z) + i f(im z), for a real activation f. */
  public static LayerSpec split(LayerSpec function) {
    return layer("split").with(LayerSpecs.FUNCTION, function);
  }

  /** f(|z|) z/|z|, for a real activation f. */
  public static LayerSpec polar(LayerSpec function) {
    return layer("polar").with(LayerSpecs.FUNCTION, function);
  }

  /** max(0, |z| + bias) z/|z|, with a bias that is learned for each channel. */
  public static LayerSpec modRelu() {
    return layer("modrelu");
  }

  /** The same, with the bias starting here rather than at −0.1. */
  public static LayerSpec modRelu(double bias) {
    return modRelu().with(LayerSpecs.MODRELU_BIAS, bias);
  }

  /** max(0, re z). */
  public static LayerSpec realRelu() {
    return layer("real-relu");
  }

  /** The ReLU of each part. */
  public static LayerSpec splitRelu() {
    return layer("split-relu");
  }

  /** The sigmoid of each part. */
  public static LayerSpec splitSigmoid() {
    return layer("split-sigmoid");
  }

  /** The hyperbolic tangent of each part. */
  public static LayerSpec splitTanh() {
    return layer("split-tanh");
  }

  /** z in the first quadrant, else 0. */
  public static LayerSpec zRelu() {
    return layer("zrelu");
  }

  /** max(0, z) on the real axis, and re z elsewhere. */
  public static LayerSpec axisRelu() {
    return layer("axis-relu");
  }

  /** (1 + cos arg z) z / 2. */
  public static LayerSpec cardioid() {
    return layer("cardioid");
  }

  /** z / (1 + |z|). */
  public static LayerSpec softsign() {
    return layer("softsign");
  }

  /** tanh(|z|) z/|z|. */
  public static LayerSpec polarTanh() {
    return layer("polar-tanh");
  }

  /** log(1 + |z|) z/|z|. */
  public static LayerSpec polarLog() {
    return layer("polar-log");
  }

  /** |z| z / (1 + |z|²). */
  public static LayerSpec squash() {
    return layer("squash");
  }

  /** z Log z, and 0 on the real axis up to 0. */
  public static LayerSpec zLogZ() {
    return layer("zlogz");
  }

  /** 1 / (1 + exp(−z)). */
  public static LayerSpec sigmoid() {
    return layer("sigmoid");
  }

  /** The hyperbolic tangent. */
  public static LayerSpec tanh() {
    return layer("tanh");
  }

  /** The tangent. */
  public static LayerSpec tan() {
    return layer("tan");
  }

  /** The sine. */
  public static LayerSpec sin() {
    return layer("sin");
  }

  /** The hyperbolic sine. */
  public static LayerSpec sinh() {
    return layer("sinh");
  }

  /** The inverse sine. */
  public static LayerSpec arcsin() {
    return layer("arcsin");
  }

  /** The inverse cosine. */
  public static LayerSpec arccos() {
    return layer("arccos");
  }

  /** The inverse tangent. */
  public static LayerSpec arctan() {
    return layer("arctan");
  }

  /** The inverse hyperbolic sine. */
  public static LayerSpec arcsinh() {
    return layer("arcsinh");
  }

  /** The inverse hyperbolic tangent. */
  public static LayerSpec arctanh() {
    return layer("arctanh");
  }

  // Activations of real input

  /** max(0, x). */
  public static LayerSpec relu() {
    return layer("relu");
  }

  /** x above 0, else 0.01 x. */
  public static LayerSpec leakyRelu() {
    return layer("leaky-relu");
  }

  /** x above 0, else slope · x. */
  public static LayerSpec leakyRelu(double slope) {
    return leakyRelu().with(LayerSpecs.LEAKY_SLOPE, slope);
  }

  /** A leaky ReLU whose slope is learned. */
  public static PreluSpec prelu() {
    return new PreluSpec();
  }

  /** x above 0, else exp(x) − 1. */
  public static LayerSpec elu() {
    return layer("elu");
  }

  /** x above 0, else alpha (exp(x) − 1). */
  public static LayerSpec elu(double alpha) {
    return elu().with(LayerSpecs.ELU_ALPHA, alpha);
  }

  /** x times the normal distribution function of x. */
  public static LayerSpec gelu() {
    return layer("gelu");
  }

  /** x · sigmoid(x). */
  public static LayerSpec silu() {
    return layer("silu");
  }

  /** log(1 + exp(x)). */
  public static LayerSpec softplus() {
    return layer("softplus");
  }

  /** log(1 + exp(beta · x)) / beta. */
  public static LayerSpec softplus(double beta) {
    return softplus().with(LayerSpecs.SOFTPLUS_BETA, beta);
  }
}
