package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The memory that some statements read and write, which tells whether others may run with them. */
public final class Footprint {
  /** How far past its buffer a loop with short rows may write back what it has found there. */
  static final int OVERHANG = WorkerMemory.LINE;

  /** An access at the points of a space. Without a space it stands for its whole buffer. */
  private record Use(Access access, @Nullable Shape space, int overhang) {
    Buffer buffer() {
      return access.buffer();
    }
  }

  private final List<Use> reads = new ArrayList<>();
  private final List<Use> writes = new ArrayList<>();

  /** That of no statement. */
  public Footprint() {}

  /** That of one statement. The room for strips is left out, since each thread has its own. */
  public Footprint(Statement statement) {
    switch (statement) {
      case Loop loop -> {
        // A vector that is longer than its row, or has spaced lanes, writes back its neighbours.
        boolean isExact = loop.contiguousRun() >= WorkerMemory.LINE;
        for (Access read : loop.reads()) {
          reads.add(new Use(read, loop.space(), 0));
        }
        for (Access write : loop.writes()) {
          writes.add(isExact ? new Use(write, loop.space(), 0) : new Use(write, null, OVERHANG));
        }
      }
      case Strips strips -> {
        addWhole(outsideStrips(strips.reads()), reads, 0);
        addWhole(outsideStrips(strips.writes()), writes, OVERHANG);
      }
      default -> {
        addWhole(statement.reads(), reads, 0);
        addWhole(statement.writes(), writes, 0);
      }
    }
  }

  private static List<Access> outsideStrips(List<Access> all) {
    return all.stream().filter(access -> access.buffer().region() != Buffer.Region.STRIP).toList();
  }

  private static void addWhole(List<Access> all, List<Use> uses, int overhang) {
    for (Access access : all) {
      uses.add(new Use(access, null, overhang));
    }
  }

  /** Takes in that of more statements. */
  public void add(Footprint other) {
    reads.addAll(other.reads);
    writes.addAll(other.writes);
  }

  /** Whether one writes a part of a buffer that the other uses. */
  boolean dependsOn(Footprint other) {
    return conflicts(other, Footprint::meetInOneBuffer);
  }

  /**
   * Whether one writes an address that the other uses, once buffers have reused each other's room.
   */
  public boolean collidesWith(Footprint other) {
    return conflicts(other, Footprint::meetInMemory);
  }

  private boolean conflicts(Footprint other, BiPredicate<Use, Use> meet) {
    return anyMeet(writes, other.reads, meet)
        || anyMeet(writes, other.writes, meet)
        || anyMeet(reads, other.writes, meet);
  }

  private static boolean anyMeet(List<Use> some, List<Use> others, BiPredicate<Use, Use> meet) {
    for (Use one : some) {
      for (Use other : others) {
        if (meet.test(one, other)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean meetInMemory(Use one, Use other) {
    Buffer a = one.buffer();
    Buffer b = other.buffer();
    if (a.owner().equals(b.owner())) {
      return meetInOneBuffer(one, other);
    }
    return a.region() == b.region()
        && a.address() < b.address() + b.size() + other.overhang
        && b.address() < a.address() + a.size() + one.overhang;
  }

  private static boolean meetInOneBuffer(Use one, Use other) {
    Buffer a = one.buffer();
    Buffer b = other.buffer();
    if (!a.owner().equals(b.owner())) {
      return false;
    }
    return one.space == null
        || other.space == null
        || a.stripStride() != b.stripStride()
        || a.stepStride() != b.stepStride()
        || !areApart(one.access, one.space, other.access, other.space);
  }

  /**
   * Accesses are apart if one ends before the other starts. If not, the longest stride cuts the
   * buffer into rows, and they are still apart if their parts of a row are, whichever rows those
   * are.
   */
  static boolean areApart(Access a, Shape spaceOfA, Access b, Shape spaceOfB) {
    if (!OffsetRange.of(a, spaceOfA).overlaps(OffsetRange.of(b, spaceOfB))) {
      return true;
    }
    int pitch = Math.max(longestStride(a), longestStride(b));
    if (pitch <= 1) {
      return false;
    }
    Access rowOfA = inOneRow(a, pitch);
    Access rowOfB = inOneRow(b, pitch);
    OffsetRange first = OffsetRange.of(rowOfA, spaceOfA);
    OffsetRange second = OffsetRange.of(rowOfB, spaceOfB);
    // Parts that are shorter than a row can meet only the nearest on either side.
    int toNearest = Math.floorDiv(first.low() - second.low(), pitch) * pitch;
    return first.high() - first.low() < pitch
        && second.high() - second.low() < pitch
        && areApart(rowOfA, spaceOfA, rowOfB.shift(toNearest), spaceOfB)
        && areApart(rowOfA, spaceOfA, rowOfB.shift(toNearest + pitch), spaceOfB);
  }

  private static int longestStride(Access access) {
    return IntStream.of(access.strides()).map(Math::abs).max().orElse(0);
  }

  private static Access inOneRow(Access access, int pitch) {
    int[] strides = access.strides();
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = Math.abs(strides[axis]) == pitch ? 0 : strides[axis];
    }
    return new Access(access.buffer(), access.offset(), strides);
  }
}
