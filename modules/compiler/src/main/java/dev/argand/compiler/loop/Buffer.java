package dev.argand.compiler.loop;

import static com.google.common.base.Preconditions.checkState;

/** A run of real numbers, given an address once the lifetimes of all buffers are known. */
public final class Buffer {
  /** The array that a buffer lies in. */
  public enum Region {
    /** Variables and constants, which outlive a run. */
    STATE,
    /** Values that are the same for the whole batch. */
    SHARED,
    /** Values of the samples in one tile. */
    TILE
  }

  private final Region region;
  private final int size;
  private final int workerStride;
  private int address = -1;

  /** A buffer that all workers see alike. */
  public Buffer(Region region, int size) {
    this(region, size, 0);
  }

  /** A buffer in which each worker sees its own copy, {@code workerStride} after the last. */
  public Buffer(Region region, int size, int workerStride) {
    this.region = region;
    this.size = size;
    this.workerStride = workerStride;
  }

  /** Where it lies. */
  public Region region() {
    return region;
  }

  /** Its length, over all copies. */
  public int size() {
    return size;
  }

  /** The distance between the copies of successive workers, or 0. */
  public int workerStride() {
    return workerStride;
  }

  /** The index of its first number in its region. */
  public int address() {
    checkState(address >= 0, "the buffer has no address yet");
    return address;
  }

  /** Fixes the address, once. */
  public void placeAt(int index) {
    checkState(address < 0, "the buffer has an address already");
    address = index;
  }
}
