package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Statement;
import dev.argand.core.Shape;
import java.util.List;

/**
 * A graph lowered for one tile size, with every buffer placed.
 *
 * @param phases even ones run once for the batch, odd ones once for each tile
 * @param inputs where a tile's samples must be before the first odd phase
 * @param outputs where the results are after the last phase of their kind
 * @param sumsOverBatch whether the tiles add to slots
 * @param accumulators the per-slot buffers, which must start as zeros
 * @param batchSize where the number of samples must be before the first phase
 * @param sharedSize the length of the shared region
 * @param tileSize the length of one tile's region
 * @param stripSize the length of one thread's region for strips
 * @param passes the passes that made it, in order
 * @param labels what each statement works for
 */
public record LoopProgram(
    List<List<Statement>> phases,
    List<Port> inputs,
    List<Port> outputs,
    boolean sumsOverBatch,
    List<Buffer> accumulators,
    Buffer batchSize,
    int sharedSize,
    int tileSize,
    int stripSize,
    List<Pass> passes,
    Labels labels) {
  /**
   * A pass that has run.
   *
   * @param name what it does
   * @param statements how many statements it left
   */
  public record Pass(String name, int statements) {}

  /** The numbers that a run of one batch holds, besides the variables. */
  public long workingNumbers(int tiles, int workers, int threads) {
    return sharedSize
        + (long) (isStaged() ? tiles : workers) * tileSize
        + (long) threads * stripSize;
  }

  /** With sums over the batch in mid-graph, each tile keeps its own memory from phase to phase. */
  public boolean isStaged() {
    return phases.size() > 3;
  }

  /**
   * A value that enters or leaves.
   *
   * @param shape the shape of one sample
   * @param batched whether each sample has its own
   * @param planes its real and, if complex, imaginary parts
   */
  public record Port(Shape shape, boolean batched, List<Access> planes) {
    /** The label of what only moves samples in or out. */
    public static final String LABEL = "input and output";

    /** Whether a run may lend the caller's arrays for its planes. */
    public boolean isLoan() {
      return planes.getFirst().buffer().isLoan();
    }
  }
}
