package dev.argand.plugin.vector;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Steps;
import java.util.List;

/**
 * A fused loop over rows and, within each, over vectors.
 *
 * <p>The four arrays are the regions. The first table has each stream's step and the second its row
 * stride. A call has each stream's start, and then the arguments named here.
 *
 * @param streams the loads, then the stores
 * @param masked whether only a range of the lanes may change memory
 */
record LoopRecipe(
    Species species,
    List<Steps.Step> steps,
    List<Stream> streams,
    List<Result> results,
    boolean masked)
    implements Kernel.Recipe {
  static final int ROWS = 0;
  static final int VECTORS = 1;
  static final int LANE_FROM = 2;
  static final int LANE_TO = 3;

  /** From here on, room for the kernel's own use: one integer for each result. */
  static final int SPARE = 4;

  /** How a stream moves from one vector to the next within a row. */
  enum Advance {
    NONE,
    ONE_VECTOR,
    BY_TABLE
  }

  /** How one access moves through memory. Unless it is contiguous, all lanes share one number. */
  record Stream(Buffer.Region region, boolean contiguous, Advance advance, boolean movesByRow) {}

  /** A store of one step's value; it is late if it overwrites what the loop reads. */
  record Result(int step, Loop.Mode mode, boolean late) {}

  @Override
  public void emit(Emitter code) {
    new LoopGenerator(this, code).emit();
  }
}
