package dev.argand.nn.tracing;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies one step of layers many times.
 *
 * <p>The first two steps are traced one by one, so whoever looks at the inner layers finds ordinary
 * nodes. They also show whether every step is alike, and by how much each widens the reach. The
 * rest then become one scan, unless they are few enough to run faster written out.
 */
public final class Stepper {
  /** What the stepper must know of the tracer. */
  public interface Tracing {
    /** Grows whenever something is traced that would differ at another step, such as noise. */
    long singularities();

    /** Traces the body of a scan, whose layers are not listed. */
    Node unlisted(Supplier<Node> body);
  }

  /** Steps that are written out fuse with their neighbours and compile fast enough. */
  private static final int FEW_STEPS = 16;

  private static final int FIRST_STEPS = 2;

  private final List<Node> states = new ArrayList<>();
  private Scan.@Nullable Values rest;

  /** {@code flows} learn how the last state depends on their inputs. */
  public Stepper(
      Node start, int steps, UnaryOperator<Node> step, Tracing tracing, List<DataFlow> flows) {
    checkArgument(steps > 0, "there must be at least one step, not %s", steps);
    long singularities = tracing.singularities();
    states.add(step.apply(start));
    while (states.size() < steps && rest == null) {
      states.add(step.apply(states.getLast()));
      if (states.size() == FIRST_STEPS
          && steps > FEW_STEPS
          && tracing.singularities() == singularities
          && isAlike(states.getFirst(), states.getLast())) {
        rest = scan(steps - FIRST_STEPS, step, tracing, flows);
      }
    }
  }

  private static boolean isAlike(Node a, Node b) {
    return a.shape().equals(b.shape()) && a.domain() == b.domain();
  }

  private Scan.Values scan(
      int steps, UnaryOperator<Node> step, Tracing tracing, List<DataFlow> flows) {
    Node second = states.getLast();
    List<DataFlow> moving = flows.stream().filter(flow -> flow.reads(second)).toList();
    Scan.Values run =
        Node.scan(
            steps,
            Scan.Direction.FORWARD,
            List.of(second),
            List.of(),
            (carries, _) -> {
              Node state = carries.getFirst();
              moving.forEach(flow -> flow.know(state, flow.atOutput(second)));
              List<Node> next = List.of(tracing.unlisted(() -> step.apply(state)));
              return new Scan.Values(next, next);
            });
    for (DataFlow flow : moving) {
      flow.set(
          run.carries().getFirst(),
          flow.atOutput(second).continuing(flow.atOutput(states.getFirst()), steps));
    }
    return run;
  }

  /** The state after the last step. */
  public Node last() {
    return rest == null ? states.getLast() : rest.carries().getFirst();
  }

  /** The state after each step, along a new first axis. */
  public Node all() {
    Stream<Node> first = states.stream().map(state -> state.reshape(state.shape().prepend(1)));
    return Node.concat(
        0, Stream.concat(first, rest == null ? Stream.empty() : rest.outputs().stream()).toList());
  }
}
