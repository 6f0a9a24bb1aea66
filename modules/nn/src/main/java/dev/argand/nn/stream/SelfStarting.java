package dev.argand.nn.stream;

import com.google.common.collect.Streams;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.graph.Primitive.ScanResult;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.stream.Recipe.Read;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * A stream for a runtime that can only call one graph again and again, from a state of zeros. Every
 * block gives outputs at the model's rate: first {@code delay} zeros, then the prediction.
 *
 * <p>The state also holds the signal's first instants, and how many strides there have been. Until
 * they fill the context, a block is appended to them and the network runs on all of it, which pads
 * the start as it should be. From then on the histories are valid, and the usual graph takes over.
 *
 * @param block the input for the block
 * @param state the other inputs, whose shapes do not depend on the block's length
 * @param started a real number that is above 0 if {@code running} applies
 * @param starting the outputs and the next state, until it has started
 * @param running the same from then on
 * @param delay how many outputs come before the prediction's first
 */
public record SelfStarting(
    Node block,
    List<Node> state,
    Node started,
    List<Node> starting,
    List<Node> running,
    int delay) {

  /**
   * For blocks of this length, which is whole strides.
   *
   * @throws ArgandException naming a recurrent layer that cannot start so
   */
  public static SelfStarting of(BlockGraphs graphs, int length) {
    Graph usual = graphs.block(length);
    Node block = usual.inputs().getFirst();
    List<Node> state = graphs.state();
    int context = graphs.context();
    if (context == 0) {
      return new SelfStarting(block, state, Node.constant(1), usual.outputs(), usual.outputs(), 0);
    }
    Node first =
        Node.input("state_" + state.size(), block.shape().with(1, context), block.domain());
    Node count = Node.input("state_" + (state.size() + 1), Shape.of(1), Domain.REAL);
    state.addAll(List.of(first, count));
    List<Node> running = new ArrayList<>(usual.outputs());
    running.addAll(List.of(first, count));
    int delay = graphs.reach().outputsIn(context) - graphs.settled(context);
    Node started =
        count.map("z - " + (context / graphs.reach().period() - 1)).reshape(Shape.SCALAR);
    return new SelfStarting(
        block, state, started, starting(graphs, block, first, count, delay), running, delay);
  }

  /** Whether {@link #running} serves from the first block on. */
  public boolean isStartless() {
    return !started.isBatched();
  }

  /** The outputs and the next state at any time. Both kinds are computed for each block. */
  public List<Node> merged() {
    return isStartless()
        ? running
        : Streams.zip(
                running.stream(),
                starting.stream(),
                (later, early) ->
                    Node.map("where(s > 0, a, b)", Map.of("s", started, "a", later, "b", early)))
            .toList();
  }

  private static List<Node> starting(
      BlockGraphs graphs, Node block, Node first, Node count, int delay) {
    Reach reach = graphs.reach();
    int context = graphs.context();
    int length = block.shape().get(1);
    int stride = reach.period();
    int filled = context / stride;
    // The first instants, the block, and then the block's last instant again.
    Node places =
        Node.map(
            "where(t < n, t, min(t - n, " + (length - 1) + ") + " + context + ")",
            Map.of("t", Node.range(context + length), "n", count.times(stride)));
    Node signal = inTime(Node.concat(1, List.of(first, block)), places);
    Node total = count.map("z + " + length / stride);
    Node pastContext = total.map("max(z - " + filled + ", 0)");

    Window window = graphs.fromStart(context + length, false);
    List<Node> results = new ArrayList<>();
    Node outputs = window.output().slice(1, 0, graphs.settled(context + length));
    results.add(
        later(outputs.pad(1, delay, 0, false), 0, reach.outputsIn(length), reach.outputs(), count));
    window
        .recurrences()
        .forEach((name, each) -> {
          int last = (int) Carries.settled(each.field(), context) - 1;
          Node states = atEachStep(name, each, context + length);
          results.add(
              later(states, last, 1, each.field().outputsIn(stride), pastContext)
                  .reshape(each.after().shape()));
        });
    Iterator<Read> histories = graphs.nextState(window, 0).listIterator(graphs.recurrences());
    for (Window.Stage stage : graphs.keptStages(window)) {
      Span span = histories.next().span();
      results.add(
          later(stage.value(), span.from(), span.length(), stage.advance(stride), pastContext));
    }
    results.add(signal.slice(1, 0, context));
    results.add(total.map("min(z, " + filled + ")"));

    Map<Node, Node> given = new HashMap<>(Map.of(window.input(), signal));
    for (Window.Recurrence each : window.recurrences().values()) {
      given.put(each.before(), Carries.zeros(each.before().shape(), each.before().domain()));
    }
    return Node.substitute(results, given);
  }

  /** The values that a state has after each position, along a new last axis. */
  private static Node atEachStep(String name, Window.Recurrence recurrence, int instants) {
    Node after = recurrence.after();
    if (after.primitive() instanceof ScanResult(ScanResult.Kind kind, Node carry)
        && kind == ScanResult.Kind.LAST
        && after.inputs().getFirst().primitive() instanceof Primitive.Scan scan
        && scan.steps() == Carries.settled(recurrence.field(), instants)) {
      Node next = scan.next().get(scan.carries().indexOf(carry));
      return ScanResult.Kind.STACKED
          .of(after.inputs().getFirst(), next)
          .reshape(Shape.of(scan.steps(), after.shape().size()))
          .permute(1, 0);
    }
    throw new ArgandException(
        "layer %s carries a state that is not the carry of a scan over the positions, so its stream cannot start from zeros"
            .formatted(name.substring(0, name.indexOf('#'))));
  }

  /**
   * So many positions of a value, which lie {@code rate} further past {@code from} for each stride.
   */
  private static Node later(Node value, int from, int count, int rate, Node strides) {
    return inTime(
        value,
        Node.map("t + " + from + " + n * " + rate, Map.of("t", Node.range(count), "n", strides)));
  }

  private static Node inTime(Node value, Node places) {
    int axis = value.shape().rank() - 1;
    Shape row = places.shape();
    while (row.rank() <= axis) {
      row = row.prepend(1);
    }
    return value.gather(axis, places.reshape(row));
  }
}
