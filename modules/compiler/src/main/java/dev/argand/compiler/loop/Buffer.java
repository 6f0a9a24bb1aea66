package dev.argand.compiler.loop;

import static com.google.common.base.Preconditions.checkState;

import org.jspecify.annotations.Nullable;

/** A run of real numbers, given an address once the lifetimes of all buffers are known. */
public final class Buffer {
  /** The array that a buffer lies in. */
  public enum Region {
    /** Variables and constants, which outlive a run. */
    STATE,
    /** Values that are the same for the whole batch. */
    SHARED,
    /** Values of the samples in one tile. */
    TILE,
    /** Values that last for one of a thread's {@link Strips}, behind its scratch room. */
    STRIP
  }

  private final Region region;
  private final int size;
  private final int pitch;
  private final int slotStride;
  private final int stripStride;
  private final int stepStride;
  private final Buffer owner;
  private int address = -1;
  private int loan = -1;

  private Buffer(
      Region region,
      int size,
      int pitch,
      int slotStride,
      int stripStride,
      int stepStride,
      @Nullable Buffer owner) {
    this.region = region;
    this.size = size;
    this.pitch = pitch;
    this.slotStride = slotStride;
    this.stripStride = stripStride;
    this.stepStride = stepStride;
    this.owner = owner == null ? this : owner;
  }

  /** A buffer that all tiles see alike. */
  public Buffer(Region region, int size) {
    this(region, size, 0, 0, 0, 0, null);
  }

  /** A buffer of rows that start {@code pitch} apart. */
  public static Buffer ofRows(Region region, int size, int pitch) {
    return new Buffer(region, size, pitch, 0, 0, 0, null);
  }

  /**
   * A shared buffer in which each gradient slot has its own copy, {@code stride} after the last.
   */
  public static Buffer perSlot(int size, int stride) {
    return new Buffer(Region.SHARED, size, 0, stride, 0, 0, null);
  }

  /** The same memory, seen {@code stride} further on from each strip to the next. */
  public Buffer advancing(int stride) {
    return new Buffer(region, size, pitch, slotStride, stride, stepStride, owner);
  }

  /**
   * The same memory, seen {@code stride} further on from each step of an {@link Iteration} to the
   * next.
   */
  public Buffer stepping(int stride) {
    return new Buffer(region, size, pitch, slotStride, stripStride, stride, owner);
  }

  /** The distance between the places of successive steps, or 0. */
  public int stepStride() {
    return stepStride;
  }

  /**
   * The buffer that has the memory: this one, unless it is {@link #advancing} or {@link #stepping}.
   */
  public Buffer owner() {
    return owner;
  }

  /** Where it lies. */
  public Region region() {
    return region;
  }

  /** Its length, over all copies. */
  public int size() {
    return size;
  }

  /** The distance between its rows, or 0. */
  public int pitch() {
    return pitch;
  }

  /** The distance between the copies of successive slots, or 0. */
  public int slotStride() {
    return slotStride;
  }

  /** The distance between the places of successive strips, or 0. */
  public int stripStride() {
    return stripStride;
  }

  /** The index of its first number in its region. */
  public int address() {
    checkState(owner.address >= 0, "the buffer has no address yet");
    return owner.address;
  }

  /** Lets a run put an array of the caller's in its place, as the loan with this number. */
  public void markAsLoan(int number) {
    owner.loan = number;
  }

  /** Whether it is {@linkplain #markAsLoan a loan}. */
  public boolean isLoan() {
    return owner.loan >= 0;
  }

  /** Which of a thread's {@linkplain WorkerMemory#arrays arrays} it lies in. */
  @SuppressWarnings("EnumOrdinal") // The regions come first, in their own order.
  public int array() {
    return isLoan() ? WorkerMemory.REGIONS + owner.loan : region.ordinal();
  }

  /** Whether its place depends on the tile, the slot, the strip or the step. */
  public boolean moves() {
    return isLoan() || slotStride != 0 || stripStride != 0 || stepStride != 0;
  }

  /** Fixes the address, once. */
  public void placeAt(int index) {
    checkState(owner.address < 0, "the buffer has an address already");
    owner.address = index;
  }
}
