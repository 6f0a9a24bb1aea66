package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Sort;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the inputs and outputs for which a run can <em>lend</em> the caller's own arrays, in place
 * of copying to and from the tile. Such an array has no slack behind it, an input must stay as it
 * is, and a product needs all planes of an operand in one array.
 */
public final class Lending {
  private final int lanes;
  private final Set<Buffer> unfit = new HashSet<>();
  private final Set<Buffer> written = new HashSet<>();
  private int loans;

  /** For the statements of a whole program. */
  public Lending(List<List<Statement>> phases, int lanes) {
    this.lanes = lanes;
    phases.forEach(phase -> phase.forEach(this::visit));
  }

  private void visit(Statement statement) {
    switch (statement) {
      case Iteration steps -> steps.body().forEach(this::visit);
      case Strips strips -> {
        strips.body().forEach(this::visit);
        strips.last().forEach(this::visit);
      }
      default -> {
        statement.writes().forEach(access -> written.add(access.buffer().owner()));
        boolean fits =
            statement instanceof Loop loop
                ? !loop.mayOverhang(lanes)
                : statement instanceof Lookup
                    || statement instanceof Sort
                    || statement instanceof FourierStage;
        if (!fits) {
          statement.accesses().forEach(access -> unfit.add(access.buffer().owner()));
        }
      }
    }
  }

  /** Marks an input's planes, which lie as they do in a tensor, if they can be lent. */
  public void offerInput(List<Access> planes) {
    offer(planes, false);
  }

  /** The same for an output. */
  public void offerOutput(List<Access> planes) {
    offer(planes, true);
  }

  private void offer(List<Access> planes, boolean isOutput) {
    List<Buffer> buffers = planes.stream().map(Access::buffer).toList();
    if (loans + buffers.size() <= WorkerMemory.LOANS
        && buffers.stream()
            .allMatch(buffer -> !unfit.contains(buffer) && written.contains(buffer) == isOutput)) {
      buffers.forEach(buffer -> buffer.markAsLoan(loans++));
    }
  }
}
