package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One step of SGD or Adam, from the data to the new weights, as a single graph. */
final class Stepper {
  final Program program;
  private final Task task;
  private final UpdateRule rule;

  Stepper(Task task) {
    task.learned();
    this.task = task;
    this.rule = new UpdateRule(task.options(), task.run().precision());
    this.program = task.program(Mode.TRAINING, task.run(), this::graph);
  }

  private Graph graph(Task.Pass pass) {
    Map<String, Node> learned = task.learned(pass.trace());
    List<Graph.Update> updates =
        new ArrayList<>(rule.updates(learned, pass.gradients(learned.values()), pass.scale()));
    Set<Node> frozen = new HashSet<>();
    for (Weight weight : pass.trace().weights().values()) {
      if (task.isFrozen(weight.key())) {
        frozen.add(weight.node());
      }
    }
    pass.trace().updates().stream()
        .filter(update -> !frozen.contains(update.variable()))
        .forEach(updates::add);
    return pass.graph(List.of(), updates);
  }

  /** Takes the step with this number, from 0, and gives the loss before it. */
  double step(Batch batch, long number, double rate, Tally tally) {
    rule.prepare(program.select(batch.inputs()), number, rate);
    return tally.add(program.run(batch));
  }

  Map<String, Tensor> weights() {
    return program.variables(task.network().weights()::containsKey);
  }
}
