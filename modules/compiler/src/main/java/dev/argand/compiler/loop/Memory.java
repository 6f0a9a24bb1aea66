package dev.argand.compiler.loop;

import dev.argand.core.Plane;
import dev.argand.core.Precision;

/** What one worker sees while it runs tasks. Only that worker uses it. */
public final class Memory {
  /** The numbers that may be read, and written back unchanged, past the end of any buffer. */
  public static final int SLACK = 64;

  /** The size of the scratch room. */
  public static final int SCRATCH = 5 << 10;

  private final Plane state;
  private final Plane shared;
  private final Plane scratch;
  private final int worker;
  private Plane tile;
  private int[] integers = new int[64];

  /** The memory of one worker, which adds its sums over the batch into copy {@code worker}. */
  public Memory(Plane state, Plane shared, Plane tile, int worker) {
    this.state = state;
    this.shared = shared;
    this.tile = tile;
    this.worker = worker;
    this.scratch = Plane.zeros(state.precision(), SCRATCH);
  }

  /**
   * The first index that, behind an array's 16-byte header, starts a cache line if the array does.
   */
  public static int firstAligned(Precision precision) {
    return 48 / precision.bytes();
  }

  /** The array of a region. */
  public Plane plane(Buffer.Region region) {
    return switch (region) {
      case STATE -> state;
      case SHARED -> shared;
      case TILE -> tile;
    };
  }

  /** Turns to another tile. */
  public void useTile(Plane other) {
    tile = other;
  }

  /** Which copy of a per-worker buffer this worker sees. */
  public int worker() {
    return worker;
  }

  /** Where an access starts in its region, for this worker. */
  public int address(Access access) {
    return access.address() + worker * access.buffer().workerStride();
  }

  /** Room for {@link #SCRATCH} numbers, for a task's own use. */
  public Plane scratch() {
    return scratch;
  }

  /** Room for at least {@code count} integers, for a task's own use. */
  public int[] integers(int count) {
    if (integers.length < count) {
      integers = new int[2 * count];
    }
    return integers;
  }
}
