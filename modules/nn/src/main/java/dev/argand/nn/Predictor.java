package dev.argand.nn;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Remedy;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.Inversion;
import dev.argand.nn.internal.Limits;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a network on inputs of any spatial size, in the user's units. Any number of threads may
 * share one; small jobs run on the caller's. It holds only heap memory, so it needs no closing.
 */
public final class Predictor {
  private static final int PLANS = 16;

  private final Network network;
  private final RunSettings settings;
  private final Backend backend;
  private final LoadingCache<CompiledNetwork.Key, CompiledNetwork> plans;
  private final Supplier<Boolean> canStream;
  private final Supplier<Boolean> isLocal;
  // Most callers repeat one shape, and the cache's bookkeeping would cost as much as a small job.
  private volatile @Nullable CompiledNetwork latest;

  Predictor(Network network, RunSettings settings) {
    this.backend = settings.backend(network.registry());
    this.network = network;
    this.settings = settings;
    this.isLocal = Suppliers.memoize(network::isLocal);
    this.canStream = Suppliers.memoize(() -> SignalStream.suits(network));
    this.plans =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(PLANS)
            .build(
                CacheLoader.from(key -> CompiledNetwork.compile(network, backend, settings, key)));
  }

  /** The network that it runs. */
  public Network network() {
    return network;
  }

  /** How it runs. */
  public RunSettings settings() {
    return settings;
  }

  /** The backend that it runs on, which is the slow scalar one where no other works. */
  public Backend backend() {
    return backend;
  }

  /**
   * The outputs [n, *output shape] for samples [n, channels, *space]. One sample may be given
   * without the batch axis, and so is its output; a vector is one recording of one channel. A
   * channel axis of 1 may be left out of a batch whose other sizes are the model's. A long
   * recording is cut up with the same result, so its working memory is bounded.
   */
  public Tensor predict(Tensor input) {
    Interpretation read = interpret(input, network.trace().input());
    Tensor batch = read.apply(input);
    boolean mayBeLong = mapsSignals() && batch.size() > 0 && !isDeclared(batch);
    return read.likeInput(
        mayBeLong ? predict(Recording.of(batch)).read() : whole(batch, Mode.PREDICTION));
  }

  /**
   * The outputs for a recording of any length, which are those of {@link #predict(Tensor)}. They
   * are computed as they are read, by one thread at a time.
   *
   * @throws ArgandException unless the model turns a signal into a signal
   */
  public Recording predict(Recording input) {
    if (!mapsSignals()) {
      throw new ArgandException("the model does not turn a signal into a signal");
    }
    return PredictedRecording.of(this, input)
        .orElseGet(() -> Recording.of(whole(input.read(), Mode.PREDICTION)));
  }

  private boolean mapsSignals() {
    return network.reach().size() == 1 && network.trace().output().shape().rank() == 2;
  }

  private boolean isDeclared(Tensor signals) {
    return signals.shape().get(2) == network.model().input().shape().get(1)
        && network.segment().isEmpty();
  }

  /** The compiled prediction for the declared input shape, which can explain itself. */
  public Executable executable() {
    return plan(network.model().input().shape()).executable();
  }

  /**
   * The class of each sample, by its name or else its index. Where the output has positions, or
   * several logits under {@code binary-cross-entropy}, there is one for each, in row-major order.
   *
   * @throws ArgandException if the outputs are complex or not numbers
   */
  public List<String> classify(Tensor input) {
    if (network.trace().output().domain() == Domain.COMPLEX) {
      throw new ArgandException("the outputs are complex, not logits; end with modulus or real");
    }
    Tensor logits = predict(interpret(input, network.trace().input()).apply(input));
    if (IntStream.range(0, logits.size()).mapToDouble(logits::re).anyMatch(Double::isNaN)) {
      throw new ArgandException("an output is NaN, so it has no class; is the input finite?");
    }
    Tensor decided = network.logits().decide(logits);
    List<String> names = network.classes();
    return IntStream.range(0, decided.size())
        .map(at -> (int) decided.re(at))
        .mapToObj(index -> names.isEmpty() ? Integer.toString(index) : names.get(index))
        .toList();
  }

  /**
   * The inputs that give these outputs, for a network of flows. Each is checked, and is right to
   * within 0.1% and as a rule to rounding.
   *
   * @throws ArgandException naming a layer that has no inverse, or if the check fails
   */
  public Tensor invert(Tensor output) {
    if (network.outputLimit().isPresent()) {
      throw new ArgandException("the network ends in a limiter, which has no inverse");
    }
    Interpretation read = interpret(output, network.trace().output());
    Inversion inversion =
        new Inversion(
            batch -> whole(batch, Mode.PREDICTION),
            batch -> whole(batch, Mode.INVERSE),
            settings.precision(),
            largest(network.outputScales()) / largest(network.inputScales()));
    boolean isComplex = network.trace().output().domain() == Domain.COMPLEX;
    return read.likeInput(inversion.of(read.apply(isComplex ? output.toComplex() : output)));
  }

  private static double largest(Scales scales) {
    return scales.byChannel().stream().max(Double::compare).orElse(1.0);
  }

  /**
   * Starts a signal that arrives block by block.
   *
   * @throws ArgandException unless the model has one spatial axis and looks only so far ahead
   */
  public SignalStream stream() {
    return new SignalStream(this);
  }

  /**
   * The same outputs, if all are finite. Finite inputs can still overflow, or meet a pole.
   *
   * @throws ArgandException if any is not
   */
  public Tensor requireFinite(Tensor outputs) {
    if (outputs.firstNotFinite() >= 0) {
      Optional<String> undefined =
          network.trace().steps().stream()
              .flatMap(step -> step.undefinedValues().stream())
              .findFirst();
      if (undefined.isPresent()) {
        throw new ArgandException(
            "the model's output is not finite: "
                + undefined.get()
                + "; keep it in that range, as by a relu or a modulus");
      }
      String problem =
          "the model's output is not finite: the numbers overflow, or leave the domain of an"
              + " activation";
      throw settings.precision() == Precision.SINGLE
          ? new ArgandException(problem, Remedy.DOUBLE_PRECISION)
          : new ArgandException(problem);
    }
    return outputs;
  }

  static Interpretation interpret(Tensor given, Node declared) {
    return Interpretation.ofInput(given.shape(), given.domain(), declared);
  }

  boolean isLocal() {
    return isLocal.get();
  }

  boolean canStream() {
    return canStream.get();
  }

  Tensor whole(Tensor batch, Mode mode) {
    CompiledNetwork plan = plan(CompiledNetwork.Key.whole(batch.shape().from(1), mode));
    int samples = batch.shape().get(0);
    checkRoom(plan.output().shape().prepend(samples), plan.output().domain());
    List<Tensor.Builder> outputs = plan.executable().newOutputs(Math.max(1, samples));
    if (samples > 0) {
      plan.executable().run(Batch.of(List.of(batch)), outputs);
    }
    Tensor result = outputs.getFirst().build();
    if (!plan.output().isBatched()) {
      Tensor one = result.reshape(result.shape().prepend(1));
      result = Tensor.concat(0, Collections.nCopies(Math.max(1, samples), one));
    }
    return samples == 0 ? result.slice(0, 0, 0) : result;
  }

  /** Room for outputs. */
  Tensor.Builder room(Shape shape) {
    Domain domain = network.trace().output().domain();
    checkRoom(shape, domain);
    return Tensor.builder(shape, domain, settings.precision());
  }

  private void checkRoom(Shape output, Domain domain) {
    double bytes = (double) output.size() * domain.parts() * settings.precision().bytes();
    if (bytes > 1e6) {
      Limits.checkMemory(bytes, "the predictions " + output);
    }
  }

  CompiledNetwork plan(Shape sample) {
    return plan(CompiledNetwork.Key.whole(sample, Mode.PREDICTION));
  }

  CompiledNetwork plan(CompiledNetwork.Key key) {
    CompiledNetwork plan = latest;
    if (plan == null || !plan.key().equals(key)) {
      if (key.shape().size() == 0) {
        throw new ArgandException("a sample of shape " + key.shape() + " is empty");
      }
      try {
        plan = plans.getUnchecked(key);
      } catch (UncheckedExecutionException | ExecutionError wrapped) {
        Throwables.throwIfUnchecked(Objects.requireNonNull(wrapped.getCause()));
        throw wrapped;
      }
      latest = plan;
    }
    return plan;
  }
}
