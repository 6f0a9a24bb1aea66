package dev.argand.nn;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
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
  private final LoadingCache<Plan.Key, Plan> plans;
  private final Recordings recordings;
  // Most callers repeat one shape, and the cache's bookkeeping would cost as much as a small job.
  private volatile @Nullable Plan latest;

  Predictor(Network network, RunSettings settings) {
    this.backend = settings.backend(network.registry());
    this.network = network;
    this.settings = settings;
    this.recordings = new Recordings(network);
    this.plans =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(PLANS)
            .build(CacheLoader.from(key -> Plan.compile(network, backend, settings, key)));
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
    return run(input, network.trace().input(), Mode.PREDICTION);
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
    Tensor logits = predict(asBatch(input, network.trace().input()));
    if (IntStream.range(0, logits.size()).mapToDouble(logits::re).anyMatch(Double::isNaN)) {
      throw new ArgandException("an output is NaN, so it has no class; is the input finite?");
    }
    Tensor decided = Logits.decide(network.model(), logits);
    List<String> names = network.classes();
    return IntStream.range(0, decided.size())
        .map(at -> (int) decided.re(at))
        .mapToObj(index -> names.isEmpty() ? Integer.toString(index) : names.get(index))
        .toList();
  }

  /**
   * The inputs that give these outputs, to the solver's accuracy, for a network of flows.
   *
   * @throws ArgandException naming a layer that has no inverse
   */
  public Tensor invert(Tensor output) {
    return run(output, network.trace().output(), Mode.INVERSE);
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
      String remedy =
          settings.precision() == Precision.SINGLE
              ? "; scale the data down or use double precision (--precision double)"
              : "";
      throw new ArgandException(
          "the model's output is not finite: the numbers overflow, or meet a pole of an activation"
              + remedy);
    }
    return outputs;
  }

  private Tensor run(Tensor given, Node declared, Mode mode) {
    Tensor batch = asBatch(given, declared);
    Tensor result =
        mode == Mode.PREDICTION && recordings.isLong(batch.shape())
            ? recordings.predict(this, batch)
            : whole(batch, mode);
    return isBatch(given, batch) ? result : result.reshape(result.shape().from(1));
  }

  /** Whether what was given had an axis for samples, which the outputs then have too. */
  static boolean isBatch(Tensor given, Tensor batch) {
    return given.shape().rank() == batch.shape().rank() || batch.shape().get(0) != 1;
  }

  Tensor whole(Tensor batch, Mode mode) {
    Plan plan = plan(Plan.Key.whole(batch.shape().from(1), mode));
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

  void checkRoom(Shape output, Domain domain) {
    double bytes = (double) output.size() * domain.parts() * settings.precision().bytes();
    if (bytes > 1e6) {
      Limits.checkMemory(bytes, "the predictions " + output);
    }
  }

  /** The data as [n, channels, *space], checked against what the model takes. */
  static Tensor asBatch(Tensor given, Node declared) {
    if (given.domain() == Domain.COMPLEX && declared.domain() == Domain.REAL) {
      throw new ArgandException(
          "the data are complex, but the model takes real values; give its input 'type: complex'"
              + " and start it with the layer to-real, modulus or real");
    }
    Shape shape = given.shape();
    Shape wanted = declared.shape();
    boolean isColumn = shape.rank() == 2 && shape.get(1) == 1 && wanted.get(0) == 1;
    if (wanted.rank() == 2 && (shape.rank() == 1 || isColumn)) {
      shape = Shape.of(1, 1, given.size());
    } else if (shape.rank() == wanted.rank()) {
      shape = shape.with(0, 1).equals(wanted) ? wanted.prepend(shape.get(0)) : shape.prepend(1);
    }
    if (shape.rank() != wanted.rank() + 1 || shape.get(1) != wanted.get(0)) {
      throw new ArgandException(
          "the model takes samples such as %s, but the data have shape %s"
              .formatted(wanted, given.shape()));
    }
    return shape.rank() == given.shape().rank() ? given : given.reshape(shape);
  }

  Plan plan(Plan.Key key) {
    Plan plan = latest;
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
