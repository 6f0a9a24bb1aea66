package dev.argand.core.backend;

import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A compiled graph with the values of its variables. It takes batches of any size, and the same
 * batch, variables, machine and thread count give the same bits.
 *
 * <p>If the graph has no updates, any number of threads may run it at once, though not while a
 * variable is being set.
 *
 * <p>Closing frees its memory at once. One that is dropped unclosed must free it too, in time.
 */
public interface Executable extends AutoCloseable {
  /** The names of the variables that the graph reads or updates. */
  Set<String> variables();

  /** Sets a variable, converting the precision. */
  void set(String variable, Tensor value);

  /** Sets a real scalar variable without allocating. */
  void set(String variable, double value);

  /** A copy of a variable. */
  Tensor get(String variable);

  /**
   * New room for the outputs of a batch: [samples, *shape] for a batched output, else its shape.
   */
  List<Tensor.Builder> newOutputs(int samples);

  /**
   * Runs one batch and applies the updates. Once warm, it allocates nothing.
   *
   * @param outputs room for at least this many samples, from {@link #newOutputs} or {@linkplain
   *     Tensor#builder(dev.argand.core.Shape, dev.argand.core.Plane...) in the caller's arrays}; it
   *     may be used again, and shares no array with an input
   */
  void run(Batch batch, List<Tensor.Builder> outputs);

  /** Does now what the first run of a batch of this size would have to do before it computes. */
  default void prepare(int batchSize) {}

  /**
   * Blocks until batches like those that it has run or {@linkplain #prepare prepared} run at full
   * speed. A backend may start with slower code and compile the rest when it proves hot; results
   * are the same either way.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  default void warmUp() {}

  /** The plan for a batch of this size, as text: passes, tiles, threads, memory and kernels. */
  default String explain(int batchSize) {
    return "This backend does not describe its plans.\n";
  }

  /**
   * Takes a step once to warm up, and then that many times with each statement timed. Nothing else
   * may run this executable meanwhile. Empty if the backend keeps no times.
   *
   * @param step anything that runs this executable
   */
  default List<Timing> profile(Runnable step, int times) {
    return List.of();
  }

  /**
   * The time that one statement of a plan took.
   *
   * @param labels the {@linkplain dev.argand.core.graph.Node#label labels} of the nodes that it
   *     computes
   * @param kernel the name of its kernel
   * @param nanos the sum over all runs and threads
   */
  record Timing(List<String> labels, String kernel, long nanos) {}

  /** Runs all samples of the inputs, each [samples, *shape], as one batch. */
  default List<Tensor> run(Tensor... inputs) {
    Batch batch = Batch.of(List.of(inputs));
    List<Tensor.Builder> outputs = newOutputs(batch.size());
    run(batch, outputs);
    return outputs.stream().map(Tensor.Builder::build).toList();
  }

  /**
   * Another graph, such as this one for another shape, compiled with the same settings and the same
   * variables: what either sets or updates, the other sees. A variable that is new starts as zero.
   * Neither may update variables while the other runs or is being made.
   *
   * @return empty if the backend cannot share them; compile the graph and copy the values then
   */
  default Optional<Executable> withSharedVariables(Graph graph) {
    return Optional.empty();
  }

  /**
   * Frees its memory, after which it must not be used. Those that share its variables keep them.
   */
  @Override
  default void close() {}
}
