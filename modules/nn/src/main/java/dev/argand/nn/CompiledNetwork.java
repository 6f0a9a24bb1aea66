package dev.argand.nn;

import dev.argand.core.Shape;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A network compiled for one shape of sample, in the user's units.
 *
 * <p>A cache may evict it while other threads run it. So each holder has a lease, which {@link
 * #close} returns, and the executable is closed with the last.
 *
 * @param feeds the inputs after the first, in a stream's window
 * @param results the names of the outputs after the first
 * @param leases how many hold it; none once it is closed
 */
record CompiledNetwork(
    Key key,
    Executable executable,
    Node output,
    List<Carries.Input> feeds,
    List<String> results,
    AtomicLong leases)
    implements AutoCloseable {

  /** What a plan is for; only a recurrent stream has a window. */
  record Key(Shape shape, Mode mode, Carries.@Nullable Streamed window) {
    static Key whole(Shape shape, Mode mode) {
      return new Key(shape, mode, null);
    }
  }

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
    Carries carries = key.window == null ? null : network.carries(key.window);
    Node scaled = inverse ? network.toLayerOutput(input) : network.toLayerInput(input);
    Trace trace =
        carries == null && !inverse && scaled.equals(declared)
            ? network.trace()
            : network.trace(scaled, key.mode, "", carries);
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
    List<Node> inputs = new ArrayList<>(List.of(input));
    List<Node> outputs = new ArrayList<>(List.of(output));
    List<Carries.Input> feeds = carries == null ? List.of() : carries.inputs();
    List<String> results = carries == null ? List.of() : List.copyOf(carries.results().keySet());
    feeds.forEach(feed -> inputs.add(feed.node()));
    if (carries != null) {
      outputs.addAll(carries.results().values());
    }
    Graph graph = new Graph(inputs, outputs);
    // Weights cannot be set while the sibling runs, so it must hold them all already.
    Executable executable =
        sibling
            .map(CompiledNetwork::executable)
            .flatMap(other ->
                other
                    .withSharedVariables(graph)
                    .filter(shared -> other.variables().containsAll(shared.variables())))
            .orElseGet(() -> {
              Executable own = backend.compile(graph, settings.precision(), settings.threads());
              network.load(own, "");
              return own;
            });
    return new CompiledNetwork(key, executable, output, feeds, results, new AtomicLong(1));
  }
}
