package dev.argand.train.graph;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Carries;
import java.util.ArrayList;
import java.util.List;

/** Shares a frame's state vector out among the recurrent layers of a network and a frozen one. */
final class FrameState {
  private final Frames frames;
  private final Node state;
  private final List<Carries> stages = new ArrayList<>();

  FrameState(Problem problem, Node state) {
    this.frames = Frames.of(problem);
    this.state = state;
    add(problem.scored(), 1, Reach.POINT);
  }

  private Carries add(Network network, int first, Reach lead) {
    stages.add(
        network.carries(new Carries.Framed((int) frames.chunks().size(), state, first, lead)));
    return stages.getLast();
  }

  /** For tracing the network that is trained. */
  Carries first() {
    return stages.getFirst();
  }

  /** For tracing the frozen network, once the first has been traced. */
  Carries second(Network frozen) {
    return add(frozen, 1 + first().size(), frames.own());
  }

  /** The vector for the next frame, whose first entry says that it continues this one. */
  Node next() {
    List<Node> pieces = new ArrayList<>(List.of(Node.constant(1).withRank(1)));
    stages.forEach(stage -> pieces.addAll(stage.packedResults()));
    return Node.concat(0, pieces);
  }
}
