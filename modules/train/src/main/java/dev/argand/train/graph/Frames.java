package dev.argand.train.graph;

import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Chunks;

/**
 * How a problem's graph takes a recording: in frames of about the declared length, each with the
 * neighbours that its loss reads, and with the state that recurrent layers carry from the one
 * before.
 *
 * @param reach what the loss at one position reads of the input, less the past that is carried
 * @param own the same for the network alone, without any frozen one behind it
 * @param stateSize the real numbers that a frame passes to the next; 0 if there is no recurrence
 */
public record Frames(Chunks chunks, Reach reach, Reach own, int stateSize) {
  /** What one network reads and carries. */
  private record Stage(Reach reach, int carried) {
    static Stage of(Network network) {
      Trace trace = network.trace();
      if (trace.recurrent().isEmpty()) {
        Reach reach = trace.reach().getFirst();
        return new Stage(network.isLocal() ? reach : reach.then(Reach.ALL), 0);
      }
      Carries carries =
          network.carries(new Carries.Streamed(0, trace.input().shape().get(1), true));
      Trace carried = network.trace(trace.input(), Mode.PREDICTION, "", carries);
      return new Stage(carried.reach().getFirst(), carries.size());
    }
  }

  /** For a network with one spatial axis. */
  public static Frames of(Problem problem) {
    Stage first = Stage.of(problem.scored());
    Stage second = new Stage(Reach.POINT, 0);
    Loss loss = problem.loss();
    if (loss instanceof FrozenNetworkLoss chain) {
      second = Stage.of(chain.frozen());
      loss = chain.inner();
    }
    Reach reach =
        first.reach.then(second.reach).then(loss.reach(problem.settings().loss().options()));
    int carried = first.carried + second.carried;
    // A state cannot be carried round a ring, whose first outputs read the last inputs.
    reach = carried > 0 && reach.wraps() ? reach.then(Reach.ALL) : reach;
    Chunks chunks = Chunks.of(reach, problem.network().model().input().shape().get(1));
    return new Frames(
        chunks, reach, first.reach, carried > 0 && reach.isBounded() ? 1 + carried : 0);
  }

  /** Whether a recording's loss is the sum of those of excerpts, wherever they are cut. */
  public boolean takesExcerpts(Problem problem) {
    return reach.isBounded()
        && !isRecurrent()
        && problem.settings().segment().isEmpty()
        && problem.settings().loss().plugin().addsOverPositions();
  }

  /** Whether frames pass on a state, and so must run in order. */
  public boolean isRecurrent() {
    return stateSize > 0;
  }
}
