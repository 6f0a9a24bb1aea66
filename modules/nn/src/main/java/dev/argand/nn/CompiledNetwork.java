package dev.argand.nn;

import dev.argand.core.Shape;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Limits;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A network compiled for one shape of sample, in the user's units.
 *
 * <p>A cache may evict it while other threads run it. So each holder has a lease, which {@link
 * #close} returns, and the executable is closed with the last.
 *
 * @param leases how many hold it; none once it is closed
 */
record CompiledNetwork(Key key, Executable executable, Node output, AtomicLong leases)
    implements AutoCloseable {

  /** What a plan is for. */
  record Key(Shape shape, Mode mode) {}

  /** Takes another lease, unless the executable is closed. */
  boolean lease() {
    return leases.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  @Override
  public void close() {
    if (leases.decrementAndGet() == 0) {
      executable.close();
    }
  }

  /**
   * The result has one lease. {@code sibling} is a plan for another key, whose weights this one
   * shares if it can.
   */
  static CompiledNetwork compile(
      Network network,
      Backend backend,
      RunSettings settings,
      Key key,
      Optional<CompiledNetwork> sibling) {
    boolean inverse = key.mode == Mode.INVERSE;
    Node declared = inverse ? network.trace().output() : network.trace().input();

    Node input =
        !inverse && key.shape.equals(declared.shape())
            ? declared
            : Node.input("input", key.shape, declared.domain());
    Node scaled = inverse ? network.toLayerOutput(input) : network.toLayerInput(input);
    Trace trace =
        !inverse && scaled.equals(declared) ? network.trace() : network.trace(scaled, key.mode);
    for (TracedLayer step : trace.steps()) {
      Node value = step.output();
      double bytes =
          (double) value.shape().size() * value.domain().parts() * settings.precision().bytes();
      Limits.checkMemory(bytes, "one sample's output of " + step);
      Limits.checkMemory(step.workingBytes(), step + " on " + step.input().shape());
    }
    Node output =
        inverse
            ? network.inputScales().multiply(trace.output())
            : network.toUserOutput(trace.output());
    Graph graph = new Graph(List.of(input), List.of(output));
    Executable executable =
        executable(network, backend, settings, graph, sibling.map(CompiledNetwork::executable));
    return new CompiledNetwork(key, executable, output, new AtomicLong(1));
  }

  /** A graph of the network with its weights, which are those of {@code sibling} if they can be. */
  static Executable executable(
      Network network,
      Backend backend,
      RunSettings settings,
      Graph graph,
      Optional<Executable> sibling) {
    // Weights cannot be set while the sibling runs, so it must hold them all already.
    return sibling
        .flatMap(other ->
            other
                .withSharedVariables(graph)
                .filter(shared -> other.variables().containsAll(shared.variables())))
        .orElseGet(() -> {
          Executable own = backend.compile(graph, settings.precision(), settings.threads());
          network.load(own, "");
          return own;
        });
  }
}
