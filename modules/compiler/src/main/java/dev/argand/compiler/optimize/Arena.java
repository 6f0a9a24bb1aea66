package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Hands out addresses in one array. Freed room merges with its free neighbours, and a buffer takes
 * the start of the smallest hole that holds it.
 */
public final class Arena {
  /** Free room; {@code age} counts the holes that were made before it. */
  private record Hole(int start, int size, int age) implements Comparable<Hole> {
    /** Of equal holes the newest comes first, since it may still be in cache. */
    @Override
    public int compareTo(Hole other) {
      return size != other.size
          ? Integer.compare(size, other.size)
          : Integer.compare(other.age, age);
    }
  }

  private final TreeSet<Hole> bySize = new TreeSet<>();
  private final TreeMap<Integer, Hole> byStart = new TreeMap<>();
  private final Map<Buffer, Integer> held = new HashMap<>();
  private int holesMade;
  private long end;

  /** An array of the given precision, empty but for its first {@code reserved} numbers. */
  public Arena(Precision precision, int reserved) {
    end = (long) reserved + WorkerMemory.firstAligned(precision);
  }

  /** Gives a buffer an address. */
  public void place(Buffer buffer) {
    place(buffer, 0);
  }

  /** As the other {@code place}, with at least {@code gap} unused numbers behind the buffer. */
  void place(Buffer buffer, int gap) {
    int size = WorkerMemory.inOddLines(buffer.size() + gap);
    Hole hole = bySize.ceiling(new Hole(0, size, Integer.MAX_VALUE));
    if (hole == null) {
      hole = holeBefore((int) end);
    }
    int start = hole == null ? (int) end : hole.start;
    if ((long) start + size > Shape.MAX_SIZE) {
      throw new ArgandException(
          "the model needs more than "
              + Shape.MAX_SIZE
              + " numbers at once for an input of this size");
    }
    int room = fill(hole);
    if (room > size) {
      open(start + size, room - size);
    }
    buffer.placeAt(start);
    held.put(buffer, size);
    end = Math.max(end, start + size);
  }

  void release(Buffer buffer) {
    int size = Objects.requireNonNull(held.remove(buffer));
    int before = fill(holeBefore(buffer.address()));
    int after = fill(byStart.get(buffer.address() + size));
    open(buffer.address() - before, before + size + after);
  }

  private @Nullable Hole holeBefore(int address) {
    Map.Entry<Integer, Hole> lower = byStart.lowerEntry(address);
    return lower != null && lower.getKey() + lower.getValue().size == address
        ? lower.getValue()
        : null;
  }

  private void open(int start, int size) {
    Hole hole = new Hole(start, size, holesMade++);
    bySize.add(hole);
    byStart.put(start, hole);
  }

  /** Takes a hole away, if there is one, and gives its size. */
  private int fill(@Nullable Hole hole) {
    if (hole == null) {
      return 0;
    }
    bySize.remove(hole);
    byStart.remove(hole.start);
    return hole.size;
  }

  /** The length that the array needs. */
  public int size() {
    return (int) end + WorkerMemory.SLACK;
  }
}
